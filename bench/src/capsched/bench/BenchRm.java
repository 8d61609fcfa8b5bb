package capsched.bench;

import capsched.oracle.HeadlessRm;
import org.apache.hadoop.yarn.event.AsyncDispatcher;
import org.apache.hadoop.yarn.event.EventDispatcher;
import org.apache.hadoop.yarn.event.EventHandler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.QueueMetrics;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEvent;

/** A ResourceManager with its real event threads, which the driver can wait for. */
final class BenchRm extends HeadlessRm {
  private EventDispatcher<SchedulerEvent> schedulerEvents;

  CapacityScheduler scheduler() {
    return (CapacityScheduler) getResourceScheduler();
  }

  QueueMetrics metrics() {
    return scheduler().getRootQueueMetrics();
  }

  Barrier barrier() {
    Barrier barrier = new Barrier();
    post(barrier);
    return barrier;
  }

  /** Waits for queued events and for the events they cause, three generations deep or more. */
  void drain() {
    AsyncDispatcher rmEvents = (AsyncDispatcher) getRMContext().getDispatcher();
    for (int pass = 0;
        pass < 3 || rmEvents.getEventQueueSize() + schedulerEvents.getEventQueueSize() > 0;
        pass++) {
      barrier().await();
    }
  }

  @Override
  protected EventHandler<SchedulerEvent> createSchedulerEventDispatcher() {
    schedulerEvents = new EventDispatcher<>(event -> {
      if (event instanceof Barrier) {
        ((Barrier) event).passed.countDown();
      } else {
        scheduler.handle(event);
      }
    }, "SchedulerEventDispatcher");
    return schedulerEvents;
  }
}
