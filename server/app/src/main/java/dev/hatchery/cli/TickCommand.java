package dev.hatchery.cli;

import dev.hatchery.client.Hatchery;
import dev.hatchery.client.TickResult;
import dev.hatchery.client.Ticks;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "tick", description = "Run ticks of a world on a server.")
final class TickCommand extends ClientCommand {
  @Parameters(index = "0", paramLabel = "WORLD", description = "The world's name.")
  private String world = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "COUNT",
      description = "How many ticks (default: ${DEFAULT-VALUE}).")
  private int count = 1;

  @Option(names = "--dt", paramLabel = "SECONDS", description = "The time step (default: 1/hz).")
  private @Nullable Double dt;

  @Override
  void run(Hatchery hatchery) {
    Ticks ticks = Ticks.count(count);
    TickResult result = hatchery.world(world).tick(dt == null ? ticks : ticks.dt(dt));
    printNotes(result.logs(), result.warnings());
    printSkipped(result.errors(), result.truncated());
    print(result, world + " is at tick " + result.tick() + ".");
  }
}
