package capsched.yarn;

import java.util.concurrent.atomic.AtomicLongArray;
import org.apache.hadoop.metrics2.MetricsCollector;
import org.apache.hadoop.metrics2.MetricsInfo;
import org.apache.hadoop.metrics2.MetricsRecordBuilder;
import org.apache.hadoop.metrics2.MetricsSource;
import org.apache.hadoop.metrics2.lib.Interns;

/** What the plugin adds to Hadoop's metrics. */
final class Metrics implements MetricsSource {
  static final String SOURCE = "Capsched";

  /** The counters. */
  enum Count {
    DECISIONS("Decisions", "Containers that the engine placed and Hadoop accepted"),
    VETOES("Vetoes", "Proposals that Hadoop refused"),
    STOCK_DECISIONS("StockDecisions", "Containers that Hadoop's own scheduling placed"),
    FALLBACKS("Fallbacks", "Times that stock scheduling took over"),
    GANGS("Gangs", "Gangs started whole"),
    GANG_TIMEOUTS("GangTimeouts", "Gangs whose requests were let go singly"),
    PREEMPTION_NOTICES("PreemptionNotices", "Containers asked back"),
    PREEMPTION_KILLS("PreemptionKills", "Containers killed"),
    AUDITS("Audits", "Audits of the engine against Hadoop's state"),
    AUDIT_FAILURES("AuditFailures", "Audits that found the two states unequal"),
    LIMIT_DIFFERENCES("LimitDifferences", "Minimums and maximums where capsched's figure was not Hadoop's");

    private final MetricsInfo info;

    Count(String name, String description) {
      info = Interns.info(name, description);
    }
  }

  final Durations lockHolds = new Durations();
  volatile Mode mode = Mode.OFF;
  volatile long containers;
  volatile long nativeBytes;
  private final AtomicLongArray counts = new AtomicLongArray(Count.values().length);

  void add(Count count, long more) {
    counts.addAndGet(count.ordinal(), more);
  }

  @Override
  public void getMetrics(MetricsCollector collector, boolean all) {
    MetricsRecordBuilder record = collector.addRecord(SOURCE).setContext("yarn")
        .tag(Interns.info("Mode", "Who decides"), mode.toString());
    for (Count count : Count.values()) {
      record.addCounter(count.info, counts.get(count.ordinal()));
    }
    record.addGauge(Interns.info("Containers", "Containers in the engine's state"), containers)
        .addGauge(Interns.info("NativeBytes", "The process's native heap in use"), nativeBytes)
        .addGauge(Interns.info("LockHoldP99Micros", "99th percentile of the engine's holds of the write lock"),
            lockHolds.percentile(0.99))
        .addGauge(Interns.info("LockHoldMaxMicros", "The engine's longest hold of the write lock"),
            lockHolds.percentile(1));
  }
}
