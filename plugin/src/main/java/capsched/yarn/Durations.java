package capsched.yarn;

/** A histogram of microseconds, whose buckets are 5% wide. */
final class Durations {
  private static final double STEP = Math.log(1.05);

  private final long[] counts = new long[512];
  private long total;
  private long longest;

  synchronized void add(long micros) {
    counts[Math.min((int) Math.ceil(Math.log(Math.max(micros, 1)) / STEP), counts.length - 1)]++;
    total++;
    longest = Math.max(longest, micros);
  }

  /** Never below the true figure. */
  synchronized long percentile(double share) {
    long seen = 0;
    int bucket = -1;
    while (seen < share * total) {
      seen += counts[++bucket];
    }
    return Math.min((long) Math.ceil(Math.exp(bucket * STEP)), longest);
  }
}
