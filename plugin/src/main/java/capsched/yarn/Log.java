package capsched.yarn;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The plugin's one logger. */
final class Log {
  static final Logger LOG = LoggerFactory.getLogger("capsched.yarn");

  private Log() {}
}
