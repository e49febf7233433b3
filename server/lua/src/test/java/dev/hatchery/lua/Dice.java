package dev.hatchery.lua;

import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Seeded choices for the generators. */
final class Dice {
  private final Random random;

  Dice(long seed) {
    random = new Random(new SplittableRandom(seed).nextLong());
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  boolean oneIn(int odds) {
    return below(odds) == 0;
  }

  long bits() {
    return random.nextLong();
  }

  <T> T pick(List<T> options) {
    return options.get(below(options.size()));
  }

  String pick(String... options) {
    return pick(List.of(options));
  }

  /** Makes between {@code least} and {@code most} items, and joins them. */
  String several(int least, int most, String separator, Supplier<String> item) {
    return Stream.generate(item)
        .limit(least + below(most - least + 1))
        .collect(Collectors.joining(separator));
  }
}
