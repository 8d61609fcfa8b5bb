package capsched.yarn;

import java.io.IOException;
import org.apache.hadoop.util.Time;

/** The native engine of one scheduler. One thread uses it at a time. */
final class Engine implements AutoCloseable {
  final Batch batch = new Batch();
  private final CrashMarker marker;
  private final Metrics metrics;
  private long handle;

  Engine(Settings settings, CrashMarker marker, Metrics metrics) throws IOException {
    this.marker = marker;
    this.metrics = metrics;
    if (settings.drill == Settings.Drill.LIBRARY) {
      throw new UnsatisfiedLinkError("capsched.drill is library");
    }
    NativeLibrary.load(settings.nativeDir, marker);
    handle = create();
    metrics.nativeBytes = heapBytes();
  }

  /** Sends the batch. The answer's log lines and counts are dealt with here. */
  Answer call() {
    Answer answer;
    marker.enter();
    try {
      answer = new Answer(exchange(handle, Time.monotonicNow(), batch.array(), batch.length()));
    } finally {
      marker.leave();
      batch.clear();
    }
    answer.notes.forEach(line -> Log.LOG.info("capsched: {}", line));
    answer.warnings.forEach(line -> Log.LOG.warn("capsched: {}", line));
    metrics.add(Metrics.Count.GANG_TIMEOUTS, answer.gangTimeouts);
    metrics.add(Metrics.Count.LIMIT_DIFFERENCES, answer.limitDifferences);
    metrics.containers = answer.containers;
    return answer;
  }

  void measureHeap() {
    metrics.nativeBytes = heapBytes();
  }

  @Override
  public void close() {
    marker.enter();
    destroy(handle);
    marker.leave();
    handle = 0;
    metrics.containers = 0;
  }

  private static native long create();

  private static native void destroy(long handle);

  private static native byte[] exchange(long handle, long now, byte[] batch, int length);

  private static native long heapBytes();
}
