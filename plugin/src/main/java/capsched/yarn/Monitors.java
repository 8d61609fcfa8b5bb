package capsched.yarn;

import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.monitor.SchedulingMonitorManager;
import org.apache.hadoop.yarn.server.resourcemanager.monitor.capacity.ProportionalCapacityPreemptionPolicy;

/** Runs Hadoop's monitors, and leaves out its preemption policy while the engine preempts. */
final class Monitors extends SchedulingMonitorManager {
  private static final String PREEMPTION = ProportionalCapacityPreemptionPolicy.class.getSimpleName();

  private RMContext context;
  private Configuration site;
  private String[] policies = {};
  private boolean preempts = true;
  private boolean started;

  @Override
  public synchronized void initialize(RMContext newContext, Configuration newSite) throws YarnException {
    context = newContext;
    site = newSite;
    super.initialize(context, inForce());
  }

  /** A standby ResourceManager is refreshed before it starts, and its monitors wait for that. */
  @Override
  public synchronized void reinitialize(RMContext newContext, Configuration newSite) throws YarnException {
    if (!started) {
      initialize(newContext, newSite);
      return;
    }
    context = newContext;
    site = newSite;
    super.reinitialize(context, inForce());
  }

  @Override
  public synchronized void startAll() {
    started = true;
    super.startAll();
  }

  synchronized void letHadoopPreempt(boolean allowed) {
    if (allowed == preempts) {
      return;
    }
    preempts = allowed;
    try {
      reinitialize(context, site);
    } catch (YarnException | RuntimeException e) {
      Log.LOG.error("capsched: Hadoop's monitors will not start", e);
    }
  }

  private Configuration inForce() {
    // A refresh reads no defaults, and Hadoop then leaves its monitors as they are.
    policies = site.getTrimmedStrings(YarnConfiguration.RM_SCHEDULER_MONITOR_POLICIES, policies);
    String[] running =
        Arrays.stream(policies).filter(policy -> preempts || !policy.contains(PREEMPTION)).toArray(String[]::new);
    Configuration conf = new Configuration(site);
    if (running.length == 0) {
      conf.setBoolean(YarnConfiguration.RM_SCHEDULER_ENABLE_MONITORS, false);
    } else {
      conf.setStrings(YarnConfiguration.RM_SCHEDULER_MONITOR_POLICIES, running);
    }
    return conf;
  }
}
