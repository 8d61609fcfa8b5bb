package capsched.bench;

import java.util.concurrent.CountDownLatch;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEvent;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.SchedulerEventType;

/** Passes through both event queues; the scheduler never sees it. */
final class Barrier extends SchedulerEvent {
  final CountDownLatch passed = new CountDownLatch(1);

  Barrier() {
    super(SchedulerEventType.NODE_UPDATE);
  }

  void await() {
    try {
      passed.await();
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }
}
