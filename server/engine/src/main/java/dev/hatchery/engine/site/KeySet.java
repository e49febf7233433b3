package dev.hatchery.engine.site;

import dev.hatchery.engine.cell.Cell;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Numbers the short string keys of some constant tables. It is immutable. */
public final class KeySet {
  private static final int SLOTS_PER_KEY = 4;
  private static final int MULTIPLIERS_TRIED = 32;
  private static final int GOLDEN = 0x9E3779B9;

  private final Map<String, Integer> indexes = new HashMap<>();

  // A key by its hash, where no other took its slot, and its index. An empty slot has this object.
  private final Object[] slotKeys;
  private final int[] slotIndexes;
  private final int multiplier;
  private final int shift;

  /** Takes one or more distinct keys. */
  public KeySet(List<String> keys) {
    int slots = Integer.highestOneBit(2 * SLOTS_PER_KEY * keys.size() - 1);
    shift = Integer.numberOfLeadingZeros(slots - 1);
    multiplier = multiplierFor(keys, shift);
    slotKeys = new Object[slots];
    slotIndexes = new int[slots];
    Arrays.fill(slotKeys, this);
    for (int index = 0; index < keys.size(); index++) {
      String key = keys.get(index);
      indexes.put(key, index);
      slotKeys[slotOf(key.hashCode())] = key;
      slotIndexes[slotOf(key.hashCode())] = index;
    }
  }

  /** One that gives each key a slot of its own, if that is soon found. */
  private static int multiplierFor(List<String> keys, int shift) {
    int multiplier = GOLDEN;
    for (int tried = 0; tried < MULTIPLIERS_TRIED; tried++, multiplier *= GOLDEN) {
      BitSet taken = new BitSet();
      for (String key : keys) {
        taken.set((key.hashCode() * multiplier) >>> shift);
      }
      if (taken.cardinality() == keys.size()) {
        break;
      }
    }
    return multiplier;
  }

  private int slotOf(int hash) {
    return (hash * multiplier) >>> shift;
  }

  /** The index of a value, which must be one of the keys. */
  public int indexOf(@Nullable Object value, int guess) {
    return find(value instanceof String text ? text.hashCode() : 0, value, guess);
  }

  /** The same for a field's cell and its object, which spares a look at the string. */
  public int indexOfCell(double cell, @Nullable Object other, int guess) {
    return find(Cell.textHash(cell), other, guess);
  }

  private int find(int hash, @Nullable Object value, int guess) {
    int slot = slotOf(hash);
    return slotKeys[slot] == value ? slotIndexes[slot] : search(value, guess);
  }

  private int search(@Nullable Object value, int guess) {
    Integer index = value instanceof String text ? indexes.get(text) : null;
    if (index == null) {
      throw new WrongGuess(guess);
    }
    return index;
  }
}
