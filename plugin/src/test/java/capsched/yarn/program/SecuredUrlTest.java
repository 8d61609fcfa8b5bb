package capsched.yarn.program;

import static capsched.yarn.rig.Program.capschedWith;
import static capsched.yarn.rig.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import capsched.yarn.rig.Program;
import capsched.yarn.rig.SecuredPair;
import capsched.yarn.rig.Settings;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The program meets TLS, Kerberos and a standby, and says what is missing at each step. */
class SecuredUrlTest {
  private final SecuredPair pair = new SecuredPair();

  @AfterEach
  void stop() {
    pair.stop();
  }

  @Test
  void standbyLeadsToTheActiveOneOnceTheCertificateAndATicketAreThere() throws Exception {
    pair.start(Settings.stock());
    assertRefused(capschedWith(pair.environment(), "show", pair.url(0)), "--cacert");
    assertRefused(capschedWith(pair.environment(), "show", pair.url(0).replace("https", "http")), "https://");
    eventually(() -> assertRefused(show(), "kinit"));
    pair.kinit();
    assertRefused(show(), "knows of no active one");

    pair.activate(1);
    Program shown = show();
    assertThat(shown.status()).as(shown.err()).isZero();
    assertThat(shown.json().path("queues").findValuesAsText("path")).containsExactly("root", "root.a", "root.b");
    assertThat(shown.json().path("diagnostics").findValuesAsText("file")).isNotEmpty()
        .allMatch(file -> file.startsWith(pair.url(1)));
  }

  private Program show() {
    return capschedWith(pair.environment(), "show", pair.url(0), "--cacert", pair.certificate, "--format", "json");
  }

  private static void assertRefused(Program run, String words) {
    assertThat(run.err()).contains(words);
    assertThat(run.status()).isEqualTo(2);
  }
}
