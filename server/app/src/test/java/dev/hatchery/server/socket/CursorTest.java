package dev.hatchery.server.socket;

import static dev.hatchery.server.socket.Rig.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.hatchery.client.Grant;
import dev.hatchery.client.Kind;
import dev.hatchery.client.World;
import dev.hatchery.server.config.Limit;
import dev.hatchery.server.config.ServerConfig;
import dev.hatchery.server.config.Storage;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CursorTest {
  @AutoClose private static final Rig RIG = new Rig();
  private static final String COUNTER =
      """
      {entities: [{tags: 'a', data: {n: 0}}], views: {v: {query: 'a'}},
       systems: [{name: 's', query: 'a', script: 'function(e) e.n += 1 world.emit("e" .. e.n) end'}]}
      """;

  private final World world = RIG.world(COUNTER);

  private static String cursorOf(Rig rig, World world, String parameters) {
    try (Wire wire = rig.watching(world, parameters)) {
      return wire.cursor();
    }
  }

  private static String answerTo(Rig rig, World world, String parameters) {
    return rig.open(world, parameters).next().path("type").asText();
  }

  @Test
  void resumingGivesOneDeltaWithEveryMissedEvent() {
    world.tick();
    String cursor = cursorOf(RIG, world, "query=a");
    world.tick();
    world.tick(2);

    for (int socket = 0; socket < 2; socket++) {
      Wire wire = RIG.open(world, "query=a&cursor=" + cursor);
      assertThat(wire.next().path("changed")).isEqualTo(json("[{id: 1, set: {n: 4}}]"));
      assertThat(wire.eventNames()).containsExactly("e2", "e3", "e4");
    }
  }

  @Test
  void aCursorThatHasExpiredGetsASnapshot() {
    try (Rig brief = new Rig(ServerConfig.builder().limit(Limit.MAX_RESUME_SECONDS, 1))) {
      World counter = brief.world(COUNTER);
      String cursor = brief.watching(counter, "query=a").cursor();

      await()
          .atMost(Duration.ofSeconds(40))
          .until(
              () -> {
                counter.tick();
                return answerTo(brief, counter, "query=a&cursor=" + cursor).equals("snapshot");
              });
    }
  }

  @Test
  void aCursorOutlastsThousandsOfTicks() {
    String cursor = cursorOf(RIG, world, "query=a");
    world.tick(5000);

    assertThat(RIG.open(world, "query=a&cursor=" + cursor).next().path("events")).hasSize(5000);
  }

  @Test
  void aCursorIsOnlyForItsOwnQuerySubjectAndSeq() {
    String cursor = cursorOf(RIG, world, "query=a");
    world.tick();
    cursorOf(RIG, world, "query=a");
    String other = RIG.admin().mintToken(Grant.reader("other", world.name()));

    assertThat(answerTo(RIG, world, "query=a&maxHz=5&cursor=" + cursor)).isEqualTo("delta");
    assertThat(answerTo(RIG, world, "query=a&fields=n&cursor=" + cursor)).isEqualTo("snapshot");
    assertThat(answerTo(RIG, world, "query=&cursor=" + cursor)).isEqualTo("snapshot");
    assertThat(answerTo(RIG, world, "query=a&cursor=1" + cursor.substring(1)))
        .isEqualTo("snapshot");
    assertThat(answerTo(RIG, world, "query=a&cursor=nonsense")).isEqualTo("snapshot");
    RIG.open(world, "query=a&cursor=" + cursor, other).loaded();
  }

  @Test
  void aCursorDoesNotOutliveItsViewItsTimelineOrItsWorld() {
    String ofView = cursorOf(RIG, world, "view=v");
    String ofQuery = cursorOf(RIG, world, "query=a");

    world.define(Kind.VIEW, "v", Map.of("query", "a", "events", "e1"));
    assertThat(answerTo(RIG, world, "view=v&cursor=" + ofView)).isEqualTo("snapshot");

    world.tick();
    world.rewind(0);
    assertThat(answerTo(RIG, world, "query=a&cursor=" + ofQuery)).isEqualTo("snapshot");

    world.deleteWorld();
    RIG.admin().createWorld(world.name());
    assertThat(answerTo(RIG, world, "query=a&cursor=" + ofQuery)).isEqualTo("snapshot");
  }

  @Test
  void afterARestartOnlyAnUpToDateCursorResumes(@TempDir Path folder) {
    try (Rig rig = new Rig(ServerConfig.builder().storage(new Storage.Folder(folder)))) {
      World kept = rig.world(COUNTER);
      String old = cursorOf(rig, kept, "query=a");
      kept.tick();
      Wire wire = rig.watching(kept, "query=a");

      rig.restart();

      assertThat(wire.closed().code()).isEqualTo(1001);
      assertThat(answerTo(rig, kept, "query=a&cursor=" + wire.cursor())).isEqualTo("delta");
      assertThat(answerTo(rig, kept, "query=a&cursor=" + old)).isEqualTo("snapshot");
    }
  }

  @Test
  void pastTheMemoryLimitAnOldCursorGivesASnapshot() {
    try (Rig rig = new Rig(ServerConfig.builder().limit(Limit.MAX_STREAM_MEMORY_BYTES, 100_000))) {
      World busy = rig.world(COUNTER);
      String cursor = cursorOf(rig, busy, "query=a");
      for (int tick = 0; tick < 100; tick++) {
        busy.tick();
      }

      assertThat(answerTo(rig, busy, "query=a&cursor=" + cursor)).isEqualTo("snapshot");
    }
  }
}
