package capsched.yarn.rig;

import static capsched.yarn.rig.Waiting.eventually;
import static capsched.yarn.rig.Waiting.unchecked;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** What this JVM's ResourceManagers and NodeManagers have logged since this was made. */
public final class HadoopLog {
  private static final Path FILE = Path.of(System.getProperty("capsched.test.dir"), "hadoop.log");

  private final long start = unchecked(() -> Files.size(FILE));

  /** Waits for the only application, which has this type, to finish. Returns what capsched infers of it. */
  public JsonNode inferredApplication(String type) {
    eventually(() -> assertThat(text().contains("applicationType=" + type + ",")).as("its summary").isTrue());
    Path part = unchecked(() -> Files.writeString(Sandbox.newFolder().resolve("rm.log"), text()));
    Program workload = Program.capsched("workload", part, "-o", "-");
    assertThat(workload.status()).as(workload.err()).isZero();
    JsonNode apps = workload.json().path("apps");
    assertThat(apps).hasSize(1);
    return apps.get(0);
  }

  private String text() {
    return unchecked(() -> {
      try (InputStream in = Files.newInputStream(FILE)) {
        in.skipNBytes(start);
        return new String(in.readAllBytes(), StandardCharsets.UTF_8);
      }
    });
  }
}
