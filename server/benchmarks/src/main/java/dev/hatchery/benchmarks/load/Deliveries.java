package dev.hatchery.benchmarks.load;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.concurrent.TimeUnit;

/**
 * How long after each tick was due its delta arrived. The clock is taken to have started when it
 * was asked to, so a late or slipping clock counts against the figures.
 */
final class Deliveries implements Crowd.Observer {
  private final long startNanos = System.nanoTime();
  private final long startTick;
  private final long periodNanos;
  private final LongArrayList latencies = new LongArrayList();
  private long bytes;

  Deliveries(long startTick, int hz) {
    this.startTick = startTick;
    this.periodNanos = TimeUnit.SECONDS.toNanos(1) / hz;
  }

  @Override
  public synchronized void delta(long tick, int size) {
    if (tick > startTick) {
      latencies.add(System.nanoTime() - startNanos - (tick - startTick) * periodNanos);
      bytes += size;
    }
  }

  long ticksDue() {
    return (System.nanoTime() - startNanos) / periodNanos;
  }

  synchronized int count() {
    return latencies.size();
  }

  synchronized long meanBytes() {
    return bytes / latencies.size();
  }

  synchronized double percentileMillis(double percent) {
    latencies.unstableSort(null);
    return latencies.getLong((int) Math.ceil(percent / 100 * latencies.size()) - 1) / 1e6;
  }
}
