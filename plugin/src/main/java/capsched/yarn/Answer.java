package capsched.yarn;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.NodeType;

/** The engine's report on a batch. The fields are read in the order in which they are declared. */
final class Answer {
  final List<String> notes;
  final List<String> warnings;
  final List<String> refusals;
  final List<String> errors;
  final List<String> faults;
  final List<String> resourceTypes;
  final List<Eviction> evictions;
  final List<Placement> placements;
  final List<Explanation> explanations;
  /** All that the capabilities say; null if they are as before. */
  final List<Cap> caps;
  final long gangTimeouts;
  final long limitDifferences;
  final long containers;
  /** On the clock of Time.monotonicNow(). */
  final long wakeUp;

  Answer(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    notes = list(in, Answer::text);
    warnings = list(in, Answer::text);
    refusals = list(in, Answer::text);
    errors = list(in, Answer::text);
    faults = list(in, Answer::text);
    resourceTypes = list(in, Answer::text);
    evictions = list(in, Eviction::new);
    placements = list(in, Placement::new);
    explanations = list(in, Explanation::new);
    caps = in.getLong() == 0 ? null : list(in, Cap::new);
    gangTimeouts = in.getLong();
    limitDifferences = in.getLong();
    containers = in.getLong();
    wakeUp = in.getLong();
  }

  private static <T> List<T> list(ByteBuffer in, Function<ByteBuffer, T> readOne) {
    int size = (int) in.getLong();
    List<T> items = new ArrayList<>(size);
    while (items.size() < size) {
      items.add(readOne.apply(in));
    }
    return items;
  }

  /** These hold users' words and end up in logs, where they must not start a line or steer a terminal. */
  private static String text(ByteBuffer in) {
    byte[] encoded = new byte[(int) in.getLong()];
    in.get(encoded);
    char[] letters = new String(encoded, StandardCharsets.UTF_8).toCharArray();
    for (int i = 0; i < letters.length; i++) {
      letters[i] = Character.isISOControl(letters[i]) ? '?' : letters[i];
    }
    return new String(letters);
  }

  /** A container to ask back, or to kill. */
  static final class Eviction {
    final long app;
    final int attempt;
    final long number;
    final int node;
    final boolean kill;

    Eviction(ByteBuffer in) {
      app = in.getLong();
      attempt = (int) in.getLong();
      number = in.getLong();
      node = (int) in.getLong();
      kill = in.getLong() != 0;
    }
  }

  /** Containers to start together, or not at all. */
  static final class Placement {
    private static final NodeType[] LOCALITIES = {NodeType.NODE_LOCAL, NodeType.RACK_LOCAL, NodeType.OFF_SWITCH};

    final long id;
    final long app;
    final NodeType locality;
    final boolean borrowed;
    final boolean passesUserShare;
    final List<Slot> slots;

    Placement(ByteBuffer in) {
      id = in.getLong();
      app = in.getLong();
      locality = LOCALITIES[(int) in.getLong()];
      borrowed = in.getLong() != 0;
      passesUserShare = in.getLong() != 0;
      slots = list(in, Slot::new);
    }
  }

  /** One container's node, and its position among the asks that were last sent. */
  static final class Slot {
    final int node;
    final int ask;

    Slot(ByteBuffer in) {
      node = (int) in.getLong();
      ask = (int) in.getLong();
    }
  }

  /** The most that a queue and all below it may hold of one resource, on one label. */
  static final class Cap {
    final String queue;
    final String label;
    final String resource;
    final long most;

    Cap(ByteBuffer in) {
      queue = text(in);
      label = text(in);
      resource = text(in);
      most = in.getLong();
    }
  }

  /** Why an application waits; empty if it no longer does. */
  static final class Explanation {
    final long app;
    final String text;

    Explanation(ByteBuffer in) {
      app = in.getLong();
      text = text(in);
    }
  }
}
