package capsched.yarn.rig;

import static capsched.yarn.rig.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.ha.HAServiceProtocol;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.hadoop.yarn.client.RMHAServiceTarget;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Two stock ResourceManagers, each a process as in production, whose web UIs want TLS and Kerberos. */
public final class SecuredPair {
  private static final String PASSWORD = "only-for-this-test";
  private static final List<String> IDS = List.of("rm0", "rm1");

  public final Path folder = Sandbox.newFolder();
  public final Path certificate = folder.resolve("certificate.pem");
  private final List<String> urls = new ArrayList<>();
  private final List<Process> managers = new ArrayList<>();
  private MiniKdc kdc;
  private YarnConfiguration conf;

  /** Both are standbys at first. */
  public void start(Settings settings) throws Exception {
    Sandbox.requireLoopbackOnly();
    addKerberos(settings);
    addTls(settings);
    settings.site(YarnConfiguration.RM_HA_ENABLED, true).site(YarnConfiguration.RM_HA_IDS, String.join(",", IDS))
        .site(YarnConfiguration.AUTO_FAILOVER_ENABLED, false).site(YarnConfiguration.RM_CLUSTER_ID, "test");
    for (String id : IDS) {
      for (String key : YarnConfiguration.getServiceAddressConfKeys(new YarnConfiguration())) {
        settings.site(key + "." + id, Sandbox.freeAddress());
      }
      String web = Sandbox.freeAddress().replace("127.0.0.1", "localhost");
      settings.site(YarnConfiguration.RM_WEBAPP_HTTPS_ADDRESS + "." + id, web);
      urls.add("https://" + web);
    }
    conf = settings.writeTo(folder);
    for (String id : IDS) {
      managers.add(Sandbox.java(folder.resolve(id + ".log"), List.of("-Djava.security.krb5.conf=" + kdc.getKrb5conf(),
          "-Dcapsched.test.dir=" + folder.resolve(id), "-cp", folder + ":" + System.getProperty("java.class.path"),
          "org.apache.hadoop.yarn.server.resourcemanager.ResourceManager", "-D",
          YarnConfiguration.RM_HA_ID + "=" + id)).start());
    }
    eventually(() -> assertThat(urls).allMatch(url -> Program.capsched("check", url).err().contains("certificate")));
  }

  private void addKerberos(Settings settings) throws Exception {
    kdc = new MiniKdc(MiniKdc.createConf(), folder.toFile());
    kdc.start();
    kdc.createPrincipal(folder.resolve("keytab").toFile(), "HTTP/localhost", "alice");
    Files.writeString(folder.resolve("secret"), PASSWORD);
    Files.writeString(folder.resolve("client.conf"), """
        [libdefaults]
        default_realm = %1$s
        udp_preference_limit = 1
        dns_lookup_kdc = false
        dns_canonicalize_hostname = false
        qualify_shortname = ""
        [realms]
        %1$s = {
          kdc = 127.0.0.1:%2$d
        }
        """.formatted(kdc.getRealm(), kdc.getPort()));
    settings.site("hadoop.http.filter.initializers", "org.apache.hadoop.security.AuthenticationFilterInitializer")
        .site("hadoop.http.authentication.type", "kerberos")
        .site("hadoop.http.authentication.kerberos.principal", "HTTP/localhost@" + kdc.getRealm())
        .site("hadoop.http.authentication.kerberos.keytab", folder.resolve("keytab"))
        .site("hadoop.http.authentication.kerberos.name.rules", "DEFAULT")
        .site("hadoop.http.authentication.signature.secret.file", folder.resolve("secret"));
  }

  private void addTls(Settings settings) throws IOException {
    String keytool = System.getProperty("java.home") + "/bin/keytool";
    Path store = folder.resolve("keys.jks");
    assertThat(Program.run(Map.of(), keytool, "-genkeypair", "-keyalg", "EC", "-dname", "CN=localhost", "-ext",
        "san=dns:localhost", "-keystore", store, "-storepass", PASSWORD).status()).isZero();
    assertThat(Program.run(Map.of(), keytool, "-exportcert", "-rfc", "-file", certificate, "-keystore", store,
        "-storepass", PASSWORD).status()).isZero();
    Configuration server = new Configuration(false);
    server.set("ssl.server.keystore.location", store.toString());
    server.set("ssl.server.keystore.password", PASSWORD);
    try (OutputStream out = Files.newOutputStream(folder.resolve("ssl-server.xml"))) {
      server.writeXml(out);
    }
    settings.site(YarnConfiguration.YARN_HTTP_POLICY_KEY, "HTTPS_ONLY");
  }

  public String url(int index) {
    return urls.get(index);
  }

  public void activate(int index) throws IOException {
    YarnConfiguration own = new YarnConfiguration(conf);
    own.set(YarnConfiguration.RM_HA_ID, IDS.get(index));
    new RMHAServiceTarget(own).getProxy(own, 30_000).transitionToActive(
        new HAServiceProtocol.StateChangeRequestInfo(HAServiceProtocol.RequestSource.REQUEST_BY_USER));
  }

  /** That of a user who has not run kinit. */
  public Map<String, String> environment() {
    return Map.of("KRB5_CONFIG", folder + "/client.conf", "KRB5CCNAME", "FILE:" + folder + "/tickets");
  }

  public void kinit() {
    Program kinit = Program.run(environment(), "kinit", "-k", "-t", folder.resolve("keytab"), "alice");
    assertThat(kinit.status()).as(kinit.err()).isZero();
  }

  public void stop() {
    managers.forEach(Process::destroyForcibly);
    if (kdc != null) {
      kdc.stop();
    }
  }
}
