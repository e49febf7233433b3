package dev.hatchery.server.durability;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.client.Batch;
import dev.hatchery.client.Hatchery;
import dev.hatchery.client.World;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * One fixed history, and what it left when format 1 was current: a data folder whose server was
 * killed, and an export. Those files are never made again, since users' own are not either.
 */
final class Fixture {
  static final Path FILES = Path.of("src/test/resources/format-1");
  static final String WORLD = "fixture";
  static final long TICK = 40;

  /** The hash at the end of {@link #play}, and after 60 more ticks. */
  static final String HASH = "f60b0417b7a1b24f05bf79b123785e42b4cff7372df7793df3968d7d5bfc7545";

  static final String LATER_HASH =
      "02cde47a640e85f2ff72c1071d1aa129d4df8695de926c01a05a5c952f8d7385";

  private Fixture() {}

  static World play(Hatchery hatchery) {
    World world = hatchery.createWorld(FILES.resolve("world.json"));
    world.tick(25);
    world.eval("world.del(3)");
    world.rewind(20);
    world.spawn("stone", Map.of("weight", 1e-7, "marks", List.of(true, Map.of("deep", -2.5))));
    world.update(2, Map.of("name", "Pip"));
    world.retag(4, "lame", "bird");
    world.delete(5);
    world.batch(
        new Batch()
            .group(6, "flock")
            .setResource("weather", "rain")
            .emit("hatch", Map.of("n", 100)));
    world.system("tidy", "lame", "function(e) e.limp = (e.limp or 0) + 0.1 end");
    world.eval("world.res.lucky = math.random(1000) + ...", 0.5);
    world.run("meet");
    world.tick(20);
    return world;
  }

  static void assertContinues(World world) {
    assertThat(world.summary().tick()).isEqualTo(TICK);
    assertThat(world.hash()).isEqualTo(HASH);
    world.tick(60);
    assertThat(world.hash()).isEqualTo(LATER_HASH);
  }
}
