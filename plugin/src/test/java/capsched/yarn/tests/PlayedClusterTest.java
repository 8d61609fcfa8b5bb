package capsched.yarn.tests;

import capsched.yarn.rig.PlayedCluster;
import capsched.yarn.rig.PlayedNode;
import capsched.yarn.rig.Settings;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

/** A base for tests that each have a ResourceManager of their own, without sockets. */
abstract class PlayedClusterTest {
  final Settings settings = new Settings();
  final List<PlayedNode> nodes = new ArrayList<>();
  PlayedCluster cluster;

  /** Starts with the settings as they are now, and a node of 4 GB in each of the racks given. */
  void start(String... racks) throws Exception {
    cluster = new PlayedCluster(settings);
    nodes.clear();
    for (String rack : racks) {
      nodes.add(cluster.addNode(rack, 4));
    }
  }

  @AfterEach
  void stop() {
    if (cluster != null) {
      cluster.stop();
      cluster = null;
    }
  }
}
