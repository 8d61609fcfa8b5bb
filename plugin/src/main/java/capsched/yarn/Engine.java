package capsched.yarn;

import java.io.IOException;
import org.apache.hadoop.util.Time;

/** The native engine of one scheduler. One thread uses it at a time. */
final class Engine implements AutoCloseable {
  final Batch batch = new Batch();
  private final Metrics metrics;
  private long handle;

  Engine(Settings settings, Metrics metrics) throws IOException {
    this.metrics = metrics;
    if (settings.drill == Settings.Drill.LIBRARY) {
      throw new UnsatisfiedLinkError("capsched.drill is library");
    }
    NativeLibrary.load(settings.nativeDir);
    handle = create(settings.marker.toAbsolutePath().toString());
    metrics.nativeBytes = heapBytes();
  }

  /** Sends the batch. The answer's log lines and counts are dealt with here. */
  Answer call() {
    Answer answer;
    try {
      answer = new Answer(exchange(handle, Time.monotonicNow(), batch.array(), batch.length()));
    } finally {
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
    destroy(handle);
    handle = 0;
    metrics.containers = 0;
  }

  private static native long create(String marker);

  private static native void destroy(long handle);

  private static native byte[] exchange(long handle, long now, byte[] batch, int length);

  private static native long heapBytes();
}
