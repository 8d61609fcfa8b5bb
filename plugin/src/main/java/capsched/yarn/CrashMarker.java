package capsched.yarn;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.hadoop.io.IOUtils;

/**
 * A file that says "crashed" for as long as native code runs. It is mapped, so saying that costs one store, and
 * the kernel keeps the word when the process dies.
 */
final class CrashMarker implements AutoCloseable {
  private static final long CRASHED = word("crashed\n");
  private static final long HEALTHY = word("healthy\n");

  private FileChannel channel;
  /** Is no file's while there is none to be had. */
  private ByteBuffer content = ByteBuffer.allocate(Long.BYTES);

  /** Starts to use a file. Returns false, and leaves it alone, if it tells of a crash. */
  boolean arm(Path file) {
    close();
    try {
      Files.createDirectories(file.toAbsolutePath().getParent());
      channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.READ,
          StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS);
      if (channel.tryLock() == null) {
        throw new IOException("another ResourceManager uses it");
      }
      ByteBuffer mapped = channel.map(FileChannel.MapMode.READ_WRITE, 0, Long.BYTES);
      if (mapped.getLong(0) == CRASHED) {
        close();
        return false;
      }
      content = mapped;
      leave();
    } catch (IOException | OverlappingFileLockException e) {
      Log.LOG.warn("capsched: a crash would leave no marker in {}: {}; set {}", file, e, Settings.MARKER_DIR);
      close();
    }
    return true;
  }

  void enter() {
    content.putLong(0, CRASHED);
  }

  void leave() {
    content.putLong(0, HEALTHY);
  }

  @Override
  public void close() {
    content = ByteBuffer.allocate(Long.BYTES);
    IOUtils.closeStream(channel);
    channel = null;
  }

  private static long word(String text) {
    return ByteBuffer.wrap(text.getBytes(StandardCharsets.US_ASCII)).getLong();
  }
}
