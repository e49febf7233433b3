package dev.hatchery.server.host;

import dev.hatchery.server.host.memory.WorldMemory;
import dev.hatchery.server.host.writer.WorldInstance;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;

/** The gauges that sum over a host's worlds. They are read on the thread that scrapes them. */
final class WorldGauges {
  private final MeterRegistry registry;

  private WorldGauges(MeterRegistry registry) {
    this.registry = registry;
  }

  static void register(MeterRegistry meters, WorldRegistry worlds, WorldMemory memory) {
    new WorldGauges(meters).watch(worlds, memory);
  }

  private void watch(WorldRegistry worlds, WorldMemory memory) {
    gauge("hatchery.worlds", "Worlds on this server", () -> worlds.all().size());
    gauge("hatchery.worlds.bytes", "Memory that worlds are counted as using", memory::used);
    sum(
        "hatchery.worlds.down",
        "Worlds held back or being reloaded",
        worlds,
        world -> world.instance().isPresent() ? 0 : 1);
    sum(
        "hatchery.worlds.running",
        "Worlds whose clocks run",
        worlds,
        world -> world.state().summary().running() ? 1 : 0);
    sum(
        "hatchery.entities",
        "Entities in all worlds",
        worlds,
        world -> world.state().summary().entityCount());
    sum(
        "hatchery.mailbox.depth",
        "Writes that wait in all mailboxes",
        worlds,
        world -> world.instance().map(WorldInstance::mailboxDepth).orElse(0));
  }

  private void sum(
      String name, String about, WorldRegistry worlds, ToLongFunction<HostedWorld> value) {
    gauge(name, about, () -> worlds.all().stream().mapToLong(value).sum());
  }

  private void gauge(String name, String description, LongSupplier value) {
    Gauge.builder(name, value::getAsLong).description(description).register(registry);
  }
}
