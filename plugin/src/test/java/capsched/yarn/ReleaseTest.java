package capsched.yarn;

import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which versions the engine starts on. Vendors add to the number. */
class ReleaseTest {
  @ParameterizedTest
  @ValueSource(strings = {"3.3.1", "3.3.6-amzn-1", "3.3.4.5.1.5.3", "3.3.10", "3.4.2", "3.6.0-SNAPSHOT"})
  void supportedReleasePasses(String version) {
    assertThatNoException().isThrownBy(() -> Release.require(version));
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.10.2", "3.2.4", "3.2.1-amzn-8", "3.3.0"})
  void olderReleaseIsNamed(String version) {
    assertThatThrownBy(() -> Release.require(version))
        .hasMessage("capsched needs Hadoop 3.3.1 or later, and this is " + version);
  }
}
