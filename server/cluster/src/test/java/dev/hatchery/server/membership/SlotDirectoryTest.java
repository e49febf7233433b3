package dev.hatchery.server.membership;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SlotDirectoryTest {
  private static final long SECOND = 1_000_000_000;

  private long now;
  private final SlotDirectory here = new SlotDirectory("http://here", () -> now);
  private final SlotDirectory there = new SlotDirectory("http://there", () -> now);

  @Test
  void slotsAreFixedAndWorldsSpreadEvenly() {
    int[] counts = new int[SlotDirectory.SLOTS];
    IntStream.range(0, 100_000).forEach(i -> counts[SlotDirectory.slotOf("room-" + i)]++);

    assertThat(SlotDirectory.slotOf("123456789")).isEqualTo(3);
    assertThat(Arrays.stream(counts)).allMatch(count -> count > 650 && count < 900);
  }

  @Test
  void aSilentNodesSlotsBecomeOrphans() {
    IntStream.range(0, SlotDirectory.SLOTS).forEach(slot -> there.hold(slot, true));
    here.hear(there.claim());

    assertThat(here.orphans().isEmpty()).isTrue();
    assertThat(here.ownerOf("a")).contains("http://there");
    assertThat(here.owns("a")).isFalse();

    pass(6);
    assertThat(here.orphans().cardinality()).isEqualTo(SlotDirectory.SLOTS);
    assertThat(here.ownerOf("a")).isEmpty();
    assertThat(here.hearsFrom("http://there")).isFalse();
    assertThat(here.isSettled()).isTrue();
  }

  @Test
  void afterAStallANodeClaimsNothingForAWhile() {
    here.hold(SlotDirectory.slotOf("a"), true);
    assertThat(here.owns("a")).isTrue();

    now += 20 * SECOND;
    assertThat(here.owns("a")).isFalse();
    pass(5);
    assertThat(here.owns("a")).isFalse();

    now += SECOND;
    assertThat(here.tick()).isTrue();
    assertThat(here.owns("a")).isTrue();
  }

  private void pass(int seconds) {
    for (int i = 0; i < seconds; i++) {
      now += SECOND;
      assertThat(here.tick()).isFalse();
    }
  }
}
