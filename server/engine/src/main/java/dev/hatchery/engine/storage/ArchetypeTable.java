package dev.hatchery.engine.storage;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.storage.Census.Tally;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Numbers the sets of tags in use, and caches the steps between them. Owned by the writer. */
public final class ArchetypeTable {
  /** The index of a deleted row. */
  static final int DEAD = 0;

  private static final int EDGES = 256;

  /** Sets that come and go on every tick are worth keeping. */
  private static final int UNUSED_BYTES = 64 * 1024;

  /** What adding or removing some tags does to one archetype, until the store commits. */
  public static final class Edge {
    public final int from;
    public final int to;

    // How many tags those have.
    public final int tagsBefore;
    public final int tagsAfter;

    final Tags change;
    final boolean adds;
    final Tally leaves;
    final Tally enters;

    /** How many more bytes a row counts afterwards. */
    final long growth;

    private Edge(ArchetypeTable table, int from, Tags change, boolean adds) {
      Tags before = requireNonNull(table.sets[from]);
      Tags after = adds ? before.plus(change) : before.minus(change);
      this.from = from;
      this.change = change;
      this.adds = adds;
      to = table.indexOf(after);
      tagsBefore = before.size();
      tagsAfter = after.size();
      leaves = table.tally(from);
      enters = table.tally(to);
      growth = enters.bytes - leaves.bytes;
    }
  }

  /** Frozen rows share this array: between sweeps it only gains entries that they do not use. */
  private @Nullable Tags[] sets;

  private @Nullable Tally[] tallies;
  private Map<Tags, Integer> indexes = new HashMap<>();
  private final @Nullable Edge[] edges = new Edge[EDGES];

  /** Where some sets were lately found, by their hashes. Each is checked before it is used. */
  private final int[] recent = new int[16];

  private int firstFree = 1;

  /** What all its sets take, in use or not. */
  private long bytes;

  ArchetypeTable(@Nullable Tags[] sets) {
    this.sets = sets.clone();
    tallies = new Tally[sets.length];
    for (int index = 1; index < this.sets.length; index++) {
      Tags tags = this.sets[index];
      if (tags != null) {
        enter(tags, index, new Tally(tags));
      }
    }
  }

  private void enter(Tags tags, int index, Tally tally) {
    sets[index] = tags;
    tallies[index] = tally;
    indexes.put(tags, index);
    bytes += tally.overhead;
  }

  /** How many rows have that set, once the {@link Census} is taken. */
  Tally tally(int index) {
    return requireNonNull(tallies[index]);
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
      tallies = Arrays.copyOf(tallies, sets.length);
    }
    enter(tags, firstFree, new Tally(tags));
    return firstFree;
  }

  Edge edge(int from, Tags change, boolean adds) {

    int bucket = (2 * (31 * change.hashCode() + from) + (adds ? 1 : 0)) & (EDGES - 1);
    Edge edge = edges[bucket];
    if (edge == null || edge.from != from || edge.adds != adds || !edge.change.equals(change)) {
      edge = new Edge(this, from, change, adds);
      edges[bucket] = edge;
    }

    return edge;
  }

  /** Whether the unused sets take enough to pay for new selections over that many rows. */
  boolean wantsSweep(long usedBytes, int rows) {
    return bytes - usedBytes > usedBytes / 8 + UNUSED_BYTES + rows;
  }

  /** Frees every index that is not in use. */
  void sweep() {
    @Nullable Tags[] oldSets = sets;
    @Nullable Tally[] oldTallies = tallies;
    int length = sets.length;
    while (length > 8 && !isUsed(oldTallies[length - 1])) {
      length--;
    }
    sets = new Tags[length];
    tallies = new Tally[length];
    indexes = new HashMap<>();
    bytes = 0;
    for (int index = 1; index < length; index++) {
      if (isUsed(oldTallies[index])) {
        enter(requireNonNull(oldSets[index]), index, requireNonNull(oldTallies[index]));
      }
    }
    Arrays.fill(edges, null);
    firstFree = 1;
  }

  private static boolean isUsed(@Nullable Tally tally) {
    return tally != null && tally.count > 0;
  }
}
