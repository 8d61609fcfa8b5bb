package capsched.yarn;

import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Locale;
import java.util.StringJoiner;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** The keys that are needed whether or not the native library loads. */
final class Settings {
  static final String NATIVE_DIR = "capsched.native.dir";
  static final String MARKER_DIR = "capsched.marker.dir";
  private static final String AUDIT_INTERVAL = "capsched.audit.interval-ms";

  /** A failure to rehearse. */
  enum Drill { NONE, LIBRARY, ENGINE, AUDIT, CRASH, SEGFAULT }

  final Mode mode;
  final Path nativeDir;
  final Path marker;
  final long auditMillis;
  final Drill drill;

  /** Throws IllegalArgumentException for a value that it cannot use. */
  Settings(Configuration conf) {
    mode = choice(conf, "capsched.mode", Mode.ACTIVE, Mode.SHADOW, Mode.OFF);
    drill = choice(conf, "capsched.drill", Drill.values());
    nativeDir = Paths.get(conf.getTrimmed(NATIVE_DIR, System.getProperty("java.io.tmpdir")));
    marker = Paths.get(conf.getTrimmed(MARKER_DIR, System.getProperty("hadoop.log.dir", nativeDir.toString())),
        "capsched-" + conf.getTrimmed(YarnConfiguration.RM_HA_ID, "rm") + ".marker");
    String interval = conf.getTrimmed(AUDIT_INTERVAL, "10000");
    if (!interval.matches("[1-9][0-9]{0,11}")) {
      throw new IllegalArgumentException(AUDIT_INTERVAL + " is \"" + interval + "\"; write a whole number above 0");
    }
    auditMillis = Long.parseLong(interval);
  }

  /** The first is the default. */
  @SafeVarargs
  private static <T extends Enum<T>> T choice(Configuration conf, String key, T... choices) {
    String value = conf.getTrimmed(key, choices[0].name());
    StringJoiner names = new StringJoiner(", ");
    for (T choice : choices) {
      if (choice.name().equalsIgnoreCase(value)) {
        return choice;
      }
      names.add(choice.name().toLowerCase(Locale.ROOT));
    }
    throw new IllegalArgumentException(key + " is \"" + value + "\"; write one of " + names);
  }
}
