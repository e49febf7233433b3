package dev.hatchery.server.host;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;

/** The host's meters. None is labelled by anything that a client chooses. Thread-safe. */
final class HostMetrics {
  private final MeterRegistry registry;
  private final Timer ticks;
  private final Timer systems;
  private final Timer commits;
  private final Timer snapshots;
  private final Counter overruns;
  private final Counter tickFailures;

  HostMetrics(MeterRegistry registry) {
    this.registry = registry;
    ticks = histogram("hatchery.tick", "Time to run one tick");
    commits = histogram("hatchery.commit", "Time to make one group of commits durable");
    systems = Timer.builder("hatchery.system").description("Time in systems").register(registry);
    snapshots =
        Timer.builder("hatchery.snapshot").description("Time to save snapshots").register(registry);
    overruns =
        Counter.builder("hatchery.tick.overruns")
            .description("Ticks of running clocks that started a whole period late")
            .register(registry);
    tickFailures =
        Counter.builder("hatchery.tick.failures")
            .description("Ticks that were undone")
            .register(registry);
  }

  void watch(Registry worlds, MemoryBudget memory) {
    gauge("hatchery.worlds", "Worlds on this server", () -> worlds.all().size());
    gauge("hatchery.worlds.bytes", "Memory that worlds are counted as using", memory::used);
    sum(
        "hatchery.worlds.down",
        "Worlds held back or being reloaded",
        worlds,
        world -> world.session().isPresent() ? 0 : 1);
    sum(
        "hatchery.worlds.running",
        "Worlds whose clocks run",
        worlds,
        world -> world.standing().summary().running() ? 1 : 0);
    sum(
        "hatchery.entities",
        "Entities in all worlds",
        worlds,
        world -> world.standing().summary().entityCount());
    sum(
        "hatchery.mailbox.depth",
        "Writes that wait in all mailboxes",
        worlds,
        world -> world.session().map(Session::mailboxDepth).orElse(0));
  }

  private void sum(String name, String about, Registry worlds, ToLongFunction<HostedWorld> value) {
    gauge(name, about, () -> worlds.all().stream().mapToLong(value).sum());
  }

  private void gauge(String name, String description, LongSupplier value) {
    Gauge.builder(name, value::getAsLong).description(description).register(registry);
  }

  void ticked(long nanos) {
    ticks.record(nanos, TimeUnit.NANOSECONDS);
  }

  void systemRan(long nanos) {
    systems.record(nanos, TimeUnit.NANOSECONDS);
  }

  void committed(long nanos) {
    commits.record(nanos, TimeUnit.NANOSECONDS);
  }

  void snapshotSaved(long nanos) {
    snapshots.record(nanos, TimeUnit.NANOSECONDS);
  }

  void overran() {
    overruns.increment();
  }

  void tickFailed() {
    tickFailures.increment();
  }

  private Timer histogram(String name, String description) {
    Duration[] buckets =
        LongStream.of(1, 2, 5, 10, 20, 50, 100, 250, 1000, 5000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);
    return Timer.builder(name)
        .description(description)
        .serviceLevelObjectives(buckets)
        .register(registry);
  }
}
