package dev.hatchery.engine.storage;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.model.Tags;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Numbers the sets of tags in use, and caches the steps between them. Owned by the writer. */
final class ArchetypeTable {
  /** The index of a deleted row. */
  static final int DEAD = 0;

  private static final int EDGES = 256;

  private record Edge(int from, Tags change, boolean adds, int to) {}

  /** Frozen rows share this array: between sweeps it only gains entries that they do not use. */
  private @Nullable Tags[] sets;

  private final Map<Tags, Integer> indexes = new HashMap<>();
  private final @Nullable Edge[] edges = new Edge[EDGES];

  /** Where some sets were lately found, by their hashes. Each is checked before it is used. */
  private final int[] recent = new int[16];

  private int firstFree = 1;
  private int keptBySweep;

  ArchetypeTable(@Nullable Tags[] sets) {
    this.sets = sets.clone();
    for (int index = 1; index < this.sets.length; index++) {
      Tags tags = this.sets[index];
      if (tags != null) {
        indexes.put(tags, index);
      }
    }
  }

  @Nullable Tags[] sets() {
    return sets;
  }

  int size() {
    return indexes.size();
  }

  int indexOf(Tags tags) {
    int bucket = tags.hashCode() & (recent.length - 1);
    if (recent[bucket] < sets.length && tags.equals(sets[recent[bucket]])) {
      return recent[bucket];
    }
    recent[bucket] = find(tags);
    return recent[bucket];
  }

  private int find(Tags tags) {
    Integer known = indexes.get(tags);
    if (known != null) {
      return known;
    }
    while (firstFree < sets.length && sets[firstFree] != null) {
      firstFree++;
    }
    if (firstFree == sets.length) {
      sets = Arrays.copyOf(sets, 2 * sets.length);
    }
    sets[firstFree] = tags;
    indexes.put(tags, firstFree);
    return firstFree;
  }

  /** The archetype that adding or removing those tags leads to. */
  int step(int from, Tags change, boolean adds) {

    int bucket = (2 * (31 * change.hashCode() + from) + (adds ? 1 : 0)) & (EDGES - 1);
    Edge edge = edges[bucket];
    if (edge == null || edge.from != from || edge.adds != adds || !edge.change.equals(change)) {
      Tags tags = requireNonNull(sets[from]);
      edge = new Edge(from, change, adds, indexOf(adds ? tags.plus(change) : tags.minus(change)));
      edges[bucket] = edge;
    }

    return edge.to;
  }

  /** Whether enough archetypes have appeared to pay for a pass over that many rows. */
  boolean wantsSweep(int rows) {
    return indexes.size() > 2 * keptBySweep + 256 + rows / 256;
  }

  /** Frees every index that is not in use. */
  void sweep(BitSet used) {
    sets = Arrays.copyOf(sets, Math.max(8, used.length()));
    for (int index = used.nextClearBit(0);
        index < sets.length;
        index = used.nextClearBit(index + 1)) {
      sets[index] = null;
    }
    indexes.values().removeIf(index -> !used.get(index));
    Arrays.fill(edges, null);

    firstFree = 1;
    keptBySweep = indexes.size();
  }
}
