package capsched.yarn;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.io.IOUtils;

/** Unpacks the native library from the jar and loads it, once for the process. */
final class NativeLibrary {
  private static boolean loaded;

  private NativeLibrary() {}

  static synchronized void load(Path folder) throws IOException {
    if (loaded) {
      return;
    }
    String architecture = System.getProperty("os.arch");
    try (InputStream packed = NativeLibrary.class.getResourceAsStream(architecture + "/libcapsched-yarn.so")) {
      if (packed == null) {
        throw new IOException("the jar has no native library for " + architecture);
      }
      loadFrom(Files.createTempFile(Files.createDirectories(folder), "libcapsched-yarn-", ".so"), packed);
    } catch (FileSystemException | UnsatisfiedLinkError e) {
      throw new IOException(e + "; " + Settings.NATIVE_DIR + " is " + folder
          + ", which must be writable and not mounted noexec", e);
    }
    loaded = true;
  }

  /** The file is written in place, so that it stays ours alone, and is not needed once it is mapped. */
  private static void loadFrom(Path file, InputStream packed) throws IOException {
    try {
      IOUtils.copyBytes(packed, Files.newOutputStream(file), 1 << 16, true);
      System.load(file.toAbsolutePath().toString());
    } finally {
      Files.delete(file);
    }
  }
}
