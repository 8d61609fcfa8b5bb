package capsched.yarn.tests;

import org.junit.jupiter.api.AfterEach;

/** A base for tests in which the engine must make every decision. */
abstract class EngineTest extends PlayedClusterTest {
  @AfterEach
  void theEngineDecided() {
    cluster.settle();
    cluster.assertEngineDecided();
  }
}
