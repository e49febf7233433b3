package dev.hatchery.benchmarks.engine;

/** Starting values that Java and every Lua compute alike, in exact arithmetic. */
final class Noise {
  static final String LUA =
      """
      local function noise(i, k)
        local h = (i * 48271 + k * 1000003) % 2147483647
        return (h % 65521) * (h % 32749 + 1) % 2147483647 * 16807 % 2147483647 / 2147483647
      end
      """;

  private static final long PRIME = 2_147_483_647;

  private Noise() {}

  /** A number from 0 to 1 for entity {@code i} and purpose {@code k}. */
  static double at(long i, int k) {
    long h = (i * 48_271 + k * 1_000_003L) % PRIME;
    return (double) ((h % 65_521) * (h % 32_749 + 1) % PRIME * 16_807 % PRIME) / PRIME;
  }
}
