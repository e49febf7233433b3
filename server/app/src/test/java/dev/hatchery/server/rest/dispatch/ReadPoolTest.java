package dev.hatchery.server.rest.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReadPoolTest {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  @Test
  void slowReadsOfOneWorldLeaveRoomForAnothers() {
    CompletableFuture<String> gate = new CompletableFuture<>();
    try (ReadPool pool = new ReadPool(2)) {
      List<CompletableFuture<String>> slow =
          Stream.generate(() -> CompletableFuture.supplyAsync(gate::join, pool.of("busy")))
              .limit(20)
              .toList();

      assertThat(CompletableFuture.supplyAsync(() -> "read", pool.of("other")))
          .succeedsWithin(PATIENCE);

      gate.complete("read");
      assertThat(slow).allSatisfy(read -> assertThat(read).succeedsWithin(PATIENCE));
    }
  }
}
