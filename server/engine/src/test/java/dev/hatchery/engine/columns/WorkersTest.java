package dev.hatchery.engine.columns;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkersTest {
  private static final int BLOCKS = 40;

  private final ExecutorService helpers = Executors.newFixedThreadPool(3);
  private final Workers workers = new Workers(helpers, 4, () -> {});

  @AfterEach
  void stopHelpers() {
    helpers.shutdown();
  }

  /** The counts are plain, so this also needs a helper's writes to be visible. */
  @Test
  void eachBlockIsDoneOnceBeforeItsJobReturnsThoughHelpersStayBetweenJobs() {
    int[] counts = new int[BLOCKS];
    for (int job = 1; job <= 5000; job++) {
      workers.compute(BLOCKS, (block, frame) -> counts[block]++);

      assertThat(IntStream.of(counts).distinct().toArray()).containsExactly(job);
    }
  }

  @ParameterizedTest
  @CsvSource({"0, 0", "16, 0", "17, 1", "25, 2", "1000, 63"})
  void aJobWakesOnlyAsManyHelpersAsItCanKeepBusy(int blocks, int woken) {
    List<Runnable> invited = new ArrayList<>();

    new Workers(invited::add, 64, () -> {}).compute(blocks, (block, frame) -> {});

    assertThat(invited).hasSize(woken);
  }

  @Test
  void aHelpersFailureFailsItsJobAndNoOther() {
    Thread writer = Thread.currentThread();
    CompletableFuture<Boolean> helped = new CompletableFuture<>();
    Workers.Task failsOnAHelper =
        (block, frame) -> {
          if (!Thread.currentThread().equals(writer)) {
            helped.complete(true);
            throw new ArithmeticException();
          }
          helped.join();
        };
    assertThatThrownBy(() -> workers.compute(BLOCKS, failsOnAHelper))
        .hasCauseInstanceOf(ArithmeticException.class);

    int[] counts = new int[BLOCKS];
    workers.compute(BLOCKS, (block, frame) -> counts[block]++);

    assertThat(counts).containsOnly(1);
  }
}
