package dev.hatchery.benchmarks.engine;

/** One way of doing some work. All that do the same work must give the same checksum. */
interface Contender extends AutoCloseable {
  void tick();

  double checksum();

  @Override
  default void close() {}
}
