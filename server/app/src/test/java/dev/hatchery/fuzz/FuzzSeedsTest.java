package dev.hatchery.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.model.SystemStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A refusal passes the fuzzer's checks, so seeds that had gone stale would go unnoticed. */
class FuzzSeedsTest {
  @Test
  void everySystemRunsInAFastTierWithoutAnError() throws IOException {
    List<SystemStatus> runs = new ArrayList<>();
    for (byte[] seed : SystemTarget.seeds()) {
      runs.add(SystemTarget.check(seed).system(SystemTarget.NAME));
    }

    assertThat(runs)
        .allMatch(run -> run.runs() == 2 && run.lastError() == null)
        .allMatch(run -> run.specialized() || run.tier() == SystemStatus.Tier.KERNEL)
        .anyMatch(SystemStatus::specialized)
        .filteredOn(run -> run.tier() == SystemStatus.Tier.KERNEL)
        .as("kernels over entities, cells and pairs")
        .hasSize(3);
  }

  @Test
  void everySnapshotLoads() throws IOException {
    for (byte[] seed : StoredBytesTarget.seeds()) {
      assertThat(StoredBytesTarget.load(seed).entityCount()).isPositive();
    }
  }
}
