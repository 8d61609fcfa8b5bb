package capsched.yarn;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** A file that starts with "crashed" once the engine has ended the process. The native library writes that word. */
final class CrashMarker {
  private CrashMarker() {}

  /** Also tries the file with a word of the same length, so that a crash finds room on a disk that has filled. */
  static boolean tellsOfCrash(Path file) {
    try {
      Files.createDirectories(file.toAbsolutePath().getParent());
      if (Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS) && startsWith(file, word("crashed\n"))) {
        return true;
      }
      try (FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.READ,
          StandardOpenOption.WRITE, LinkOption.NOFOLLOW_LINKS)) {
        channel.write(word("healthy\n"), 0);
      }
    } catch (IOException e) {
      Log.LOG.warn("capsched: a crash would leave no marker in {}: {}; set {}", file, e, Settings.MARKER_DIR);
    }
    return false;
  }

  private static boolean startsWith(Path file, ByteBuffer word) throws IOException {
    ByteBuffer start = ByteBuffer.allocate(word.remaining());
    try (FileChannel channel = FileChannel.open(file)) {
      channel.read(start);
    }
    return ByteBuffer.wrap(start.array()).equals(word);
  }

  private static ByteBuffer word(String text) {
    return ByteBuffer.wrap(text.getBytes(StandardCharsets.US_ASCII));
  }
}
