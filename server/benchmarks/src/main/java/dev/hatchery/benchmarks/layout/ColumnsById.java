package dev.hatchery.benchmarks.layout;

import java.util.Arrays;

/** One set of columns in id order, and a bitmap of the query's matches. Retagging moves no data. */
final class ColumnsById implements Layout {
  private final double[] position;
  private final double[] velocity;
  private final long[] matches;

  ColumnsById(int[] archetypes) {
    position = new double[archetypes.length];
    velocity = new double[archetypes.length];
    Arrays.fill(velocity, 1);
    matches = new long[(archetypes.length + 63) / 64];
    for (int id = 0; id < archetypes.length; id++) {
      retag(id, archetypes[id]);
    }
  }

  @Override
  public void moveInOrder(double dt) {
    for (int word = 0; word < matches.length; word++) {
      if (matches[word] == -1) {
        for (int id = word * 64; id < word * 64 + 64; id++) {
          position[id] += velocity[id] * dt;
        }
        continue;
      }
      for (long bits = matches[word]; bits != 0; bits &= bits - 1) {
        int id = word * 64 + Long.numberOfTrailingZeros(bits);
        position[id] += velocity[id] * dt;
      }
    }
  }

  @Override
  public void moveInAnyOrder(double dt) {
    moveInOrder(dt);
  }

  @Override
  public double position(int id) {
    return position[id];
  }

  @Override
  public void retag(int id, int archetype) {
    matches[id / 64] =
        (matches[id / 64] & ~(1L << id)) | (Layout.matches(archetype) ? 1L << id : 0);
  }
}
