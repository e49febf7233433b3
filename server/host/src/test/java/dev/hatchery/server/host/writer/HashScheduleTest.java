package dev.hatchery.server.host.writer;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class HashScheduleTest {
  private static final long SECOND = 1_000_000_000;
  private static final long KIB = 1024;

  /** The clock overflows during each test. */
  private static final long START = Long.MAX_VALUE - SECOND / 2;

  private final HashSchedule schedule = new HashSchedule(START);

  private static long after(long nanos) {
    return START + nanos;
  }

  @Test
  void onlyASmallWorldIsHashedInItsFirstSecond() {
    assertThat(schedule.isDue(16 * KIB, START)).isTrue();
    assertThat(schedule.isDue(16 * KIB + 1, after(SECOND - 1))).isFalse();
    assertThat(schedule.isDue(16 * KIB + 1, after(SECOND))).isTrue();
  }

  @Test
  void aLargeWorldIsNeverHashed() {
    assertThat(schedule.isDue(1024 * KIB, after(60 * SECOND))).isTrue();
    assertThat(schedule.isDue(1024 * KIB + 1, after(60 * SECOND))).isFalse();
  }

  @Test
  void hashesAreASecondApartOrFurtherIfTheyAreSlow() {
    schedule.hashed(START, after(1000));
    assertThat(schedule.isDue(KIB, after(SECOND - 1))).isFalse();
    assertThat(schedule.isDue(KIB, after(SECOND))).isTrue();

    schedule.hashed(after(SECOND), after(SECOND + SECOND / 1000));
    assertThat(schedule.isDue(KIB, after(6 * SECOND - 1))).isFalse();
    assertThat(schedule.isDue(KIB, after(6 * SECOND))).isTrue();
  }
}
