package dev.hatchery.engine.lookup;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.rules.HeapPrices;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.storage.Page;
import dev.hatchery.engine.storage.Rows;
import dev.hatchery.engine.value.JsonArray;
import dev.hatchery.engine.value.ValueInternals;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The live rows by the number, string or boolean in one field. Its owner says which rows may have
 * changed, and uses it from one thread at a time.
 */
final class ValueIndex {
  /** A NaN, so that a string's key is that of no number, and negative, so of no boolean. */
  private static final long TEXT_BITS = 0xFFF8_0000_0000_0000L;

  /** Keeps users from choosing values whose keys collide. Results are sorted, so it never shows. */
  private static final long SALT = ThreadLocalRandom.current().nextLong();

  /** Also the key of each string that costs steps to read. */
  private static final long LONG_TEXT = salted(Double.doubleToRawLongBits(Cell.REFERENCE));

  /** A row's entries for a list, in its order, or for a long string. */
  private static final class Several {
    final Object value;
    final int[] entries;

    Several(Object value, int[] entries) {
      this.value = value;
      this.entries = entries;
    }
  }

  private final String field;

  /** Whether the field holds lists of ids, which are found by each element. */
  final boolean takesLists;

  private final RowChains chains = new RowChains();
  private final Int2IntOpenHashMap singles = new Int2IntOpenHashMap();
  private final Int2ObjectOpenHashMap<Several> several = new Int2ObjectOpenHashMap<>();

  ValueIndex(String field, boolean takesLists) {
    this.field = field;
    this.takesLists = takesLists;
    singles.defaultReturnValue(RowChains.NONE);
  }

  /** The ascending rows that hold a stored number, string or boolean. */
  int[] rowsWith(Rows rows, Object value) {
    int[] found = chains.rowsWith(keyOf(value));
    int count = 0;
    for (int row : found) {
      if (!(value instanceof String) || value.equals(rows.peek(row, field))) {
        found[count++] = row;
      }
    }
    if (count > 1) {
      Arrays.sort(found, 0, count);
    }
    return count == found.length ? found : Arrays.copyOf(found, count);
  }

  /**
   * The ascending rows on which a test for that value must be run: those that may pass, and those
   * that cost more steps than others to reject.
   */
  int[] candidates(Object value) {
    return IntStream.concat(
            IntStream.of(chains.rowsWith(keyOf(value))), IntStream.of(chains.rowsWith(LONG_TEXT)))
        .sorted()
        .distinct()
        .toArray();
  }

  /** About the heap that it takes. */
  long bytes() {
    return (long) HeapPrices.REFERENCE * chains.made();
  }

  /** Whether it holds far more room than it uses. */
  boolean isWasteful() {
    return chains.isWasteful();
  }

  void refreshPage(Rows rows, int page) {
    for (int slot = 0; slot < Page.SIZE; slot++) {
      refresh(rows, (page << Page.BITS) + slot);
    }
  }

  /** Reads a row again, which need not exist. */
  void refresh(Rows rows, int row) {
    Object value = row < rows.end() && rows.isLive(row) ? rows.peek(row, field) : null;
    long[] keys = null;
    Several old = several.isEmpty() ? null : several.get(row);
    if (old != null && old.value == value) {
      return;
    } else if (takesLists && value instanceof JsonArray list) {
      keys = keysOf(list);
    } else if (value instanceof String text && text.length() > WorldCosts.FREE_TEXT) {
      keys = new long[] {keyOf(text), LONG_TEXT};
    }
    boolean isScalar =
        value instanceof Double || value instanceof Boolean || value instanceof String;
    setSingle(row, isScalar && keys == null ? value : null);
    int[] before = old == null ? new int[0] : old.entries;
    if (keys != null) {
      several.put(row, new Several(requireNonNull(value), replace(row, before, keys)));
    } else if (old != null) {
      Arrays.stream(before).forEach(chains::remove);
      several.remove(row);
    }
  }

  private void setSingle(int row, @Nullable Object value) {
    int entry = singles.get(row);
    long key = value == null ? 0 : keyOf(value);
    if (entry != RowChains.NONE) {
      if (value != null && chains.key(entry) == key) {
        return;
      }
      chains.remove(entry);
    }
    if (value != null) {
      singles.put(row, chains.add(key, row));
    } else if (entry != RowChains.NONE) {
      singles.remove(row);
    }
  }

  /** Keeps the entries at both ends that stay, which is most of them when one element changes. */
  private int[] replace(int row, int[] old, long[] keys) {
    int[] entries = new int[keys.length];
    int start = 0;
    int oldEnd = old.length;
    int end = keys.length;
    for (; start < oldEnd && start < end && chains.key(old[start]) == keys[start]; start++) {
      entries[start] = old[start];
    }
    while (start < oldEnd && start < end && chains.key(old[oldEnd - 1]) == keys[end - 1]) {
      entries[--end] = old[--oldEnd];
    }
    for (int i = start; i < oldEnd; i++) {
      chains.remove(old[i]);
    }
    for (int i = start; i < end; i++) {
      entries[i] = chains.add(keys[i], row);
    }
    return entries;
  }

  private static long[] keysOf(JsonArray list) {
    @Nullable Object[] ids = ValueInternals.copyOfItems(list);
    long[] keys = new long[ids.length];
    Arrays.setAll(keys, i -> keyOf(requireNonNull(ids[i])));
    return keys;
  }

  /** Only strings can share a key. */
  private static long keyOf(Object value) {
    if (!(value instanceof String text)) {
      return salted(Double.doubleToRawLongBits(Cell.of(value)));
    }
    long hash = SALT;
    for (int i = 0; i < text.length(); i++) {
      hash = HashCommon.mix(hash ^ text.charAt(i));
    }
    return salted(TEXT_BITS | hash);
  }

  private static long salted(long bits) {
    return HashCommon.murmurHash3(bits ^ SALT);
  }
}
