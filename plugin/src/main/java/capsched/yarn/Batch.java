package capsched.yarn;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.List;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceInformation;
import org.apache.hadoop.yarn.util.resource.ResourceUtils;

/** Messages on their way to the engine, in the form that wire.hpp reads. */
final class Batch {
  private static final int USUAL_BYTES = 1 << 16;

  private ByteBuffer bytes = allocate(USUAL_BYTES);
  /** Where Hadoop keeps each of the engine's resource types. */
  private int[] types = {};

  Batch begin(Message message) {
    return number(message.ordinal());
  }

  Batch number(long value) {
    roomFor(Long.BYTES).putLong(value);
    return this;
  }

  Batch real(float value) {
    return number(Float.floatToIntBits(value));
  }

  Batch flag(boolean value) {
    return number(value ? 1 : 0);
  }

  /** Null is sent as the empty text. */
  Batch text(String value) {
    byte[] encoded = (value == null ? "" : value).getBytes(StandardCharsets.UTF_8);
    number(encoded.length);
    roomFor(encoded.length).put(encoded);
    return this;
  }

  Batch texts(Collection<String> values) {
    number(values.size());
    values.forEach(this::text);
    return this;
  }

  Batch resource(Resource resource) {
    ResourceInformation[] amounts = resource.getResources();
    number(types.length);
    for (int type : types) {
      number(type < amounts.length ? amounts[type].getValue() : 0);
    }
    return this;
  }

  void orderResources(List<String> names) {
    types = names.stream().mapToInt(ResourceUtils.getResourceTypeIndex()::get).toArray();
  }

  byte[] array() {
    return bytes.array();
  }

  int length() {
    return bytes.position();
  }

  void clear() {
    if (bytes.capacity() > 16 * USUAL_BYTES) {
      bytes = allocate(USUAL_BYTES);
    }
    bytes.clear();
  }

  private ByteBuffer roomFor(int length) {
    if (bytes.remaining() < length) {
      bytes = allocate(2 * (bytes.position() + length)).put(bytes.array(), 0, bytes.position());
    }
    return bytes;
  }

  private static ByteBuffer allocate(int length) {
    return ByteBuffer.allocate(length).order(ByteOrder.nativeOrder());
  }
}
