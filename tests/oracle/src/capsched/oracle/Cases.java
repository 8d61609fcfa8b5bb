package capsched.oracle;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.util.ExitUtil;
import org.apache.hadoop.util.VersionInfo;

/** Reads case folders, one per line, and prints the answer to each as one JSON line. */
final class Cases {
  static final ObjectMapper JSON = new ObjectMapper();

  /** What is asked about each case. */
  interface Question {
    void answer(Path dir, Path scratch, ObjectNode out) throws Exception;
  }

  private Cases() {}

  /** Ends the JVM afterwards, since Hadoop leaves threads behind. */
  static void answerAll(Question question) throws IOException {
    ExitUtil.disableSystemExit();
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      Path scratch = Files.createTempDirectory("oracle");
      ObjectNode out = JSON.createObjectNode().put("hadoop", VersionInfo.getVersion());
      try {
        question.answer(Path.of(line).toAbsolutePath(), scratch, out);
      } catch (Throwable failure) {
        out.put("verdict", "oracle-failed").put("error", causes(failure));
      } finally {
        FileUtil.fullyDelete(scratch.toFile());
      }
      System.out.println(JSON.writeValueAsString(out));
    }
    Runtime.getRuntime().halt(0);
  }

  static JsonNode read(Path file) throws IOException {
    return Files.exists(file) ? JSON.readTree(file.toFile()) : JSON.createObjectNode();
  }

  /** The innermost cause, which is the one that names the fault. */
  static String causes(Throwable failure) {
    while (failure.getCause() != null && failure.getCause() != failure) {
      failure = failure.getCause();
    }
    return failure.getClass().getSimpleName() + ": " + failure.getMessage();
  }
}
