package capsched.bench;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;

/**
 * The command line of rmbench.
 *
 * <pre>
 * [PLUGIN=jar] rmbench [option]... [-Dkey=value]...
 *   --scheduler CLASS   default: the stock CapacityScheduler
 *   --phase NAME        only register, fill, churn or refresh, after its warm-up. Default: all
 *   --nodes N --leaves N --apps N   default 1000, 100, 1000
 *   --seconds S         length of the warm-up and of churn, and time box of fill.
 *                       Default 3, a quick check; use 12 or more for a figure with a warm JIT
 *   --heartbeat-ms MS   per node; 0 sends them as fast as the scheduler takes them.
 *                       Default: 1000 if asynchronous scheduling is configured, else 0
 *   --timed-nodes N     how many nodes register against the full queue tree; the others
 *                       register first, against one leaf. Default: 20000 / leaves
 *   -Dkey=value         Hadoop setting; a leading "cs." stands for yarn.scheduler.capacity.
 * </pre>
 */
final class Options {
  /** A wrong call. */
  static final class UsageException extends Exception {
    private static final long serialVersionUID = 1;

    UsageException(String message) {
      super(message);
    }
  }

  private static final List<String> PHASES = List.of("register", "fill", "churn", "refresh");

  List<String> phases = PHASES;
  String scheduler = CapacityScheduler.class.getName();
  int nodes = 1000;
  int leaves = 100;
  int apps = 1000;
  double seconds = 3;
  int heartbeatMs = -1;
  int timedNodes = -1;
  final Map<String, String> settings = new LinkedHashMap<>();

  Options(String... args) throws UsageException {
    for (int i = 0; i < args.length; i++) {
      String arg = args[i];
      if (arg.startsWith("-D") && arg.contains("=")) {
        String[] pair = arg.substring(2).split("=", 2);
        settings.put(pair[0].replaceFirst("^cs\\.", Settings.CS), pair[1]);
        continue;
      }
      set(arg, ++i < args.length ? args[i] : "");
    }
    timedNodes = Math.min(nodes, timedNodes > 0 ? timedNodes : Math.max(1, 20_000 / leaves));
  }

  private void set(String option, String value) throws UsageException {
    switch (option) {
      case "--scheduler":
        scheduler = value;
        break;
      case "--phase":
        if (!PHASES.contains(value)) {
          throw new UsageException(option + " needs one of " + String.join(", ", PHASES));
        }
        phases = List.of(value);
        break;
      case "--nodes":
        nodes = number(option, value, 1);
        break;
      case "--leaves":
        leaves = number(option, value, 1);
        break;
      case "--apps":
        apps = number(option, value, 1);
        break;
      case "--seconds":
        seconds = number(option, value, 1);
        break;
      case "--heartbeat-ms":
        heartbeatMs = number(option, value, 0);
        break;
      case "--timed-nodes":
        timedNodes = number(option, value, 1);
        break;
      default:
        throw new UsageException("unknown option " + option);
    }
  }

  private static int number(String option, String value, int least) throws UsageException {
    if (!value.matches("\\d{1,9}") || Integer.parseInt(value) < least) {
      throw new UsageException(option + " needs a whole number of at least " + least);
    }
    return Integer.parseInt(value);
  }
}
