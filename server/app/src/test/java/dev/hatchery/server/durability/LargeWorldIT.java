package dev.hatchery.server.durability;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.client.Hatchery;
import dev.hatchery.client.World;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LargeWorldIT {
  @TempDir Path folder;

  @Test
  void aMillionEntitiesGoOutAndInWithinAGigabyte() {
    try (ServerProcess server = new ServerProcess(ServerProcess.THIS_JAVA, "1g", folder).start();
        Hatchery hatchery =
            Hatchery.builder().address(server.url()).timeout(ServerProcess.PATIENCE).build()) {
      Map<String, Object> body = Map.of("x", 0, "y", 0, "vx", 1.5, "vy", -1, "name", "egg");
      World world =
          hatchery.createWorld(
              Map.of(
                  "name",
                  "big",
                  "entities",
                  List.of(Map.of("tags", "mov", "data", body, "count", 1_000_000))));
      world.system("scatter", "mov", "function(e) e.x += math.random() e.y += e.vy end");
      world.tick();
      String hash = world.hash();
      Path file = folder.resolve("big.json");

      world.export(file);
      world.deleteWorld();
      World imported = hatchery.createWorld(file);

      assertThat(imported.summary().entityCount()).isEqualTo(1_000_000);
      assertThat(imported.hash()).isEqualTo(hash);
    }
  }
}
