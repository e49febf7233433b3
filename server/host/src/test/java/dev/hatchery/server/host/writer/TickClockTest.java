package dev.hatchery.server.host.writer;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class TickClockTest {
  private static final long SECOND = 1_000_000_000;

  @Test
  void latenessNeverAddsUpToDrift() {
    TickClock metronome = new TickClock(60, -SECOND);
    Random random = new Random(1);
    long now = -SECOND;
    for (int tick = 0; tick < 60 * 3600; tick++) {
      now += metronome.nanosUntilDue(now) + random.nextInt(10_000_000);
      assertThat(metronome.take(now)).isZero();
    }

    assertThat(now + SECOND).isBetween(3600 * SECOND, 3600 * SECOND + 10_000_000);
  }

  @Test
  void afterAStallItCatchesUpFiveTicksAndLetsTheRestGo() {
    TickClock metronome = new TickClock(10, 0);
    int ticks = 0;
    for (; metronome.nanosUntilDue(60 * SECOND) <= 0; ticks++) {
      metronome.take(60 * SECOND);
    }

    assertThat(ticks).isEqualTo(5);
    assertThat(metronome.nanosUntilDue(60 * SECOND)).isEqualTo(SECOND / 10);
  }
}
