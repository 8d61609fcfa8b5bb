package capsched.yarn.program;

import static capsched.yarn.rig.Program.capsched;
import static capsched.yarn.rig.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import capsched.yarn.rig.Job;
import capsched.yarn.rig.LiveCluster;
import capsched.yarn.rig.Program;
import com.fasterxml.jackson.databind.JsonNode;

/** What capsched why says of a job. */
final class Reasons {
  private Reasons() {}

  /** The key of a queue is given from its path on. */
  static void assertReason(LiveCluster cluster, Job job, String code, String words, String key) {
    eventually(() -> {
      Program why = capsched("why", job.id, cluster.webAddress(), "--format", "json");
      JsonNode reason = why.json().at("/waiting/0");
      assertThat(reason.path("code").asText()).as(why.out()).isEqualTo(code);
      assertThat(reason.path("message").asText()).contains(words);
      assertThat(reason.path("key").asText())
          .isEqualTo(key.startsWith("root") ? "yarn.scheduler.capacity." + key : key);
    });
    assertThat(capsched("why", job.id, cluster.webAddress()).out()).contains(words, key, "[" + code + "]");
  }
}
