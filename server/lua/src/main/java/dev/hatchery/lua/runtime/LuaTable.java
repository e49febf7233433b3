package dev.hatchery.lua.runtime;

import static java.util.Objects.requireNonNull;

import dev.hatchery.lua.cost.Costs;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An ordinary table. It belongs to one state, charges that state for its work and its memory, and
 * takes part in its undo. Traversal gives the sequence first, then the other keys in insertion
 * order.
 */
public final class LuaTable extends TableStorage {
  private static final int DOUBLING_LIMIT = 1 << 16;

  private boolean array;

  /** Where {@code __index} was last found, when this table serves as a metatable. */
  private int indexHandlerHint;

  /** Makes an empty table. */
  public LuaTable(LuaState state) {
    super(state);
    state.allocate(Costs.TABLE_BYTES);
  }

  /** Makes a sequence that takes over the array. */
  public static LuaTable ofElements(@Nullable Object[] elements, LuaState state) {
    return new LuaTable(state).withElements(elements);
  }

  /** Makes an empty table that is marked as a JSON array. */
  public static LuaTable newArray(LuaState state) {
    LuaTable table = new LuaTable(state);
    table.array = true;
    return table;
  }

  @Override
  public boolean isArray() {
    return array;
  }

  /** Marks it as a JSON array. */
  public void markAsArray() {
    beforeChange(null, null);
    array = true;
  }

  void restoreArrayMark(boolean mark) {
    array = mark;
  }

  public @Nullable LuaTable metatable() {
    return metatable;
  }

  public void setMetatable(@Nullable LuaTable newMetatable) {
    beforeChange(null, newMetatable);
    metatable = newMetatable;
  }

  @Override
  public int length() {
    return length;
  }

  @Override
  public @Nullable Object get(Object key) {
    return key instanceof Double number ? getNumbered(number) : valueAt(lookUp(key));
  }

  /** {@link #get} for a short name. It charges nothing, so a host may ask at any time. */
  public @Nullable Object getField(String name) {
    return valueAt(find(name));
  }

  @Override
  public @Nullable Object getAt(int position) {
    return position > 0 && position <= length ? sequence[position - 1] : getEntry(position);
  }

  /** {@link #get} for a number, which must not be NaN. */
  public @Nullable Object getNumbered(double key) {
    int position = (int) key;
    return position == key && position > 0 && position <= length
        ? sequence[position - 1]
        : getEntry(key);
  }

  /** How many entries are in use outside the sequence, removed ones included. */
  public int entryCount() {
    return used;
  }

  /**
   * The table's own array of keys, which the caller must not change. Only the first {@link
   * #entryCount} count, and a key that has moved is null.
   */
  public @Nullable Object[] entryKeys() {
    return keys;
  }

  /** The value for a position in {@link #entryKeys}; null if removed. It charges nothing. */
  public @Nullable Object entryValue(int position) {
    return values[position];
  }

  /**
   * Whether {@link #entryKeys} belongs to a {@link TableLayout}. Tables with the same such array
   * have the same keys in the same positions, though any of the values may be nil.
   */
  public boolean hasLayoutKeys() {
    return sharedKeys;
  }

  /** The element at a position of the sequence; null for any other. It charges nothing. */
  public @Nullable Object peek(int position) {
    return position > 0 && position <= length ? sequence[position - 1] : null;
  }

  /**
   * Replaces an element or adds one after the last, if that costs nothing and needs no undo and no
   * metamethod. Otherwise it does nothing, and says so.
   */
  public boolean tryStore(int position, @Nullable Object value) {
    if (value == null || metatable != null || birth <= state.undoLog.callStart) {
      return false;
    }
    if (position == length + 1 && length < sequence.length && !numberKeys) {
      length = position;
    } else if (position < 1 || position > length) {
      return false;
    }
    sequence[position - 1] = value;
    return true;
  }

  /** Removes and gives the last element on the same terms; or else gives null. */
  public @Nullable Object tryRemoveLast() {
    if (length == 0
        || metatable != null
        || birth <= state.undoLog.callStart
        || (length > 1 && sequence[length - 2] == null)) {
      return null;
    }
    Object last = sequence[--length];
    sequence[length] = null;
    return last;
  }

  @Nullable Object indexHandler() {
    if (indexHandlerHint >= used || !Metamethods.INDEX.equals(keys[indexHandlerHint])) {
      int position = find(Metamethods.INDEX);
      if (position < 0) {
        return null;
      }
      indexHandlerHint = position;
    }
    return values[indexHandlerHint];
  }

  @Override
  public void set(Object key, @Nullable Object value) {
    if (key instanceof Double number) {
      setNumbered(number, value);
    } else {
      setEntry(lookUp(key), key, value, null);
    }
  }

  @Override
  public void setAt(int position, @Nullable Object value) {
    if (position > 0 && position <= length) {
      TableUndo log = beforeChange(null, value);
      store(log, sequence, position - 1, value);
      if (value == null && position == length) {
        trim();
      }
    } else if (position == length + 1) {
      if (value != null) {
        add(value);
      }
    } else {
      setNumberedEntry(position, value);
    }
  }

  /** {@link #set} for a number, which must not be NaN. */
  public void setNumbered(double key, @Nullable Object value) {
    if ((int) key == key) {
      setAt((int) key, value);
    } else {
      setNumberedEntry(key, value);
    }
  }

  /** Sets the element after the last. */
  public void add(Object value) {
    push(value);
    if (numberKeys) {
      adoptEntries();
    }
  }

  @Override
  public void insert(int position, @Nullable Object value) {
    if (position > length) {
      setAt(position, value);
      return;
    }
    int last = length - 1;
    beforeShift(position - 1, length);
    add(requireNonNull(sequence[last]));
    System.arraycopy(sequence, position - 1, sequence, position, last - position + 1);
    setAt(position, value);
  }

  @Override
  public @Nullable Object remove(int position) {
    Object removed = sequence[position - 1];
    if (position < length) {
      beforeShift(position - 1, length);
      System.arraycopy(sequence, position, sequence, position - 1, length - position);
    }
    setAt(length, null);
    return removed;
  }

  @Override
  public @Nullable Object nextKey(@Nullable Object key) {
    int cursor = advance(cursorOf(key));
    return cursor == 0 ? null : keyAt(cursor);
  }

  /**
   * The cursor of the next key, or 0 at the end. A cursor is 0 at the start, a key of the sequence,
   * or the complement of an entry's position.
   */
  public int advance(int cursor) {
    if (cursor >= 0 && cursor < length) {
      return skipRemoved(sequence, cursor, length) + 1;
    }
    int position = skipRemoved(values, cursor >= 0 ? 0 : -cursor, used);
    return position < used ? ~position : 0;
  }

  public Object keyAt(int cursor) {
    return cursor > 0 ? Double.valueOf(cursor) : requireNonNull(keys[~cursor]);
  }

  public @Nullable Object valueAtCursor(int cursor) {
    return cursor > 0 ? sequence[cursor - 1] : values[~cursor];
  }

  public int cursorOf(@Nullable Object key) {
    if (key == null) {
      return 0;
    }
    int whole = key instanceof Double number && number.intValue() == number ? number.intValue() : 0;
    if (whole > 0 && whole <= length) {
      return whole;
    }
    int position = key instanceof Double number ? lookUpNumber(number) : lookUp(key);
    if (position >= 0) {
      return ~position;
    }
    if (whole > 0 && (whole <= sequence.length || state.underRulesOne())) {
      // The sequence has shrunk past this key during the traversal.
      return whole;
    }
    throw new LuaError("invalid key to 'next'");
  }

  /** Ends the constructor of this table: stores its list items, and may take over the array. */
  public LuaTable withListItems(@Nullable Object[] items) {
    if (length == 0 && !numberKeys) {
      return withElements(items);
    }
    for (int i = 0; i < items.length; i++) {
      setAt(i + 1, items[i]);
    }
    return this;
  }

  /** Gives a new table its sequence, which overrides any entries under the same keys. */
  LuaTable withElements(@Nullable Object[] elements) {
    state.allocate((long) elements.length * Costs.SLOT_BYTES);
    sequence = elements;
    length = elements.length;
    trim();
    return this;
  }

  private @Nullable Object valueAt(int position) {
    return position < 0 ? null : values[position];
  }

  private @Nullable Object getEntry(double key) {
    return valueAt(lookUpNumber(key));
  }

  private void setNumberedEntry(double key, @Nullable Object value) {
    setEntry(lookUpNumber(key), key + 0.0, value, null);
  }

  private void push(Object value) {
    TableUndo log = beforeChange(null, value);
    if (length == sequence.length) {
      int growth = length < DOUBLING_LIMIT ? Math.max(4, length) : length / 4;
      chargeGrowth(
          (long) growth * Costs.SLOT_BYTES, Costs.GROW_STEPS + length / Costs.SLOTS_PER_STEP);
      sequence = Arrays.copyOf(sequence, length + growth);
    }
    store(log, sequence, length++, value);
  }

  /** Moves the entries that continue the sequence into it. */
  private void adoptEntries() {
    int position = lookUpNumber(length);
    while (true) {
      if (position >= 0) {
        TableUndo log = beforeChange(null, null);
        forget(log, position);
      }
      position = lookUpNumber(length + 1);
      Object value = valueAt(position);
      if (value == null) {
        return;
      }
      state.charge(Costs.LOOKUP_STEPS);
      push(value);
    }
  }

  private void trim() {
    int before = length;
    while (length > 0 && sequence[length - 1] == null) {
      length--;
    }
    chargeSkipped(before - length);
  }

  private int skipRemoved(@Nullable Object[] slots, int from, int end) {
    int position = from;
    while (position < end && slots[position] == null) {
      position++;
    }
    chargeSkipped(position - from);
    return position;
  }

  private void chargeSkipped(int slots) {
    if (slots >= Costs.SLOTS_PER_STEP) {
      state.charge(slots / Costs.SLOTS_PER_STEP);
    }
  }

  /** Charges for shifting a range of the sequence, and saves it if it may have to be restored. */
  private void beforeShift(int from, int to) {
    int slotsPerStep =
        to - from > Costs.LARGE_TABLE_ENTRIES
            ? Costs.LARGE_SHIFTED_SLOTS_PER_STEP
            : Costs.SHIFTED_SLOTS_PER_STEP;
    state.charge(Costs.SHIFT_STEPS + (to - from) / slotsPerStep);
    for (int slot = from; slot < to; slot++) {
      TableUndo log = beforeChange(null, null);
      if (log == null || !log.save(sequence, slot, sequence[slot])) {
        return;
      }
    }
  }
}
