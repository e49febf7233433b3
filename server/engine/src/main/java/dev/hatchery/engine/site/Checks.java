package dev.hatchery.engine.site;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.script.WorldAccess;
import dev.hatchery.engine.storage.Rows;
import dev.hatchery.lua.runtime.HostTable;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.runtime.LuaTable;
import dev.hatchery.lua.runtime.Operators;
import dev.hatchery.lua.value.LuaRandom;
import org.jspecify.annotations.Nullable;

/**
 * Tests and conversions of values in specialized code. One that takes a {@code guess} throws {@link
 * WrongGuess} with it, if the value is of another kind.
 *
 * <p>A <em>mixed</em> value is a double and an object. It is the double if the object is {@link
 * #NUMBER}, and otherwise the object, which is then no number.
 */
public final class Checks {
  public static final Object NUMBER = new Object();

  /** With no more values than this on either side, joining two lists costs no steps. */
  public static final int FEW_VALUES = 8;

  /** The doubles near this are the whole numbers. */
  private static final double WHOLE_NUMBERS = 0x1.8p52;

  private Checks() {}

  public static WrongGuess wrong(int guess) {
    return new WrongGuess(guess);
  }

  public static void require(boolean holds, int guess) {
    if (!holds) {
      throw wrong(guess);
    }
  }

  public static void requireEqual(int a, int b, int guess) {
    if (a != b) {
      throw wrong(guess);
    }
  }

  public static void requireRow(int row, int guess) {
    if (row < 0) {
      throw wrong(guess);
    }
  }

  public static void requireNotNil(@Nullable Object value, int guess) {
    if (value == null) {
      throw wrong(guess);
    }
  }

  /** Takes the object of a mixed value. */
  public static void requireNumber(@Nullable Object other, int guess) {
    if (other != NUMBER) {
      throw wrong(guess);
    }
  }

  public static double number(@Nullable Object value, int guess) {
    if (value instanceof Double number) {
      return number;
    }
    throw wrong(guess);
  }

  public static String string(@Nullable Object value, int guess) {
    if (value instanceof String string) {
      return string;
    }
    throw wrong(guess);
  }

  /** {@code string.byte}, at a position from 1 that the string has. */
  public static double byteAt(String string, int position, int guess) {
    require(position >= 1 && position <= string.length(), guess);
    return string.charAt(position - 1);
  }

  /** The row of a handle that may write all its fields. */
  public static int entity(@Nullable Object value, int guess) {
    int row = WorldAccess.rowOfHandle(value, 0);
    requireRow(row, guess);
    return row;
  }

  /** An ordinary table with no metatable. */
  public static LuaTable plainTable(@Nullable Object value, int guess) {
    if (value instanceof LuaTable table && table.metatable() == null) {
      return table;
    }
    throw wrong(guess);
  }

  /**
   * The key as a position from 1 up, or else 0. Adding leaves a small whole number in the low bits,
   * which is much quicker than converting to an int and back.
   */
  public static int position(double key) {
    double shifted = key + WHOLE_NUMBERS;
    long whole = Double.doubleToRawLongBits(shifted) - Double.doubleToRawLongBits(WHOLE_NUMBERS);
    return shifted - WHOLE_NUMBERS == key && whole >>> (Integer.SIZE - 1) == 0 ? (int) whole : 0;
  }

  /** How far the key is past the first of so many whole numbers, which it must be one of. */
  public static int offset(double key, int first, int count, int guess) {
    double shifted = key + WHOLE_NUMBERS;
    long offset =
        Double.doubleToRawLongBits(shifted) - (Double.doubleToRawLongBits(WHOLE_NUMBERS) + first);
    if (shifted - WHOLE_NUMBERS != key || offset < 0 || offset >= count) {
      throw wrong(guess);
    }
    return (int) offset;
  }

  /** The same for the floor of a number. */
  public static int offsetOfFloor(double number, int first, int count, int guess) {
    if (!(number >= 0)) {
      return offset(Math.floor(number), first, count, guess);
    }
    int offset = (int) number - first;
    require(offset >= 0 && offset < count, guess);
    return offset;
  }

  /** An element of a plain table's sequence, as {@code ipairs} reads it: null at the end. */
  public static @Nullable Object listed(LuaTable table, int position) {
    return table.peek(position);
  }

  /** {@code table.insert(list, value)}, if it can be done as {@link LuaTable#tryStore} does. */
  public static boolean tryAppend(@Nullable Object list, @Nullable Object value) {
    return list instanceof LuaTable table && table.tryStore(table.length() + 1, value);
  }

  /** {@code table.remove(list)} likewise, or else null. */
  public static @Nullable Object tryRemoveLast(@Nullable Object list) {
    return list instanceof LuaTable table ? table.tryRemoveLast() : null;
  }

  /** The position that a mixed key stands for, or else 0. */
  public static int mixedPosition(double key, @Nullable Object other) {
    return other == NUMBER ? position(key) : 0;
  }

  public static @Nullable Object mixedEntry(LuaTable table, double key, @Nullable Object other) {
    return other == NUMBER ? element(table, key) : entry(table, other);
  }

  public static @Nullable Object element(LuaTable table, double key) {
    return Double.isNaN(key) ? table.get(key) : table.getNumbered(key);
  }

  public static @Nullable Object entry(LuaTable table, @Nullable Object key) {
    return key == null ? null : table.get(key);
  }

  /** A field of an entity's handle. */
  public static @Nullable Object field(Object handle, String name) {
    return ((HostTable) handle).getField(name);
  }

  /** {@code #value}, where that needs no metamethod. */
  public static int length(@Nullable Object value, int guess) {
    if (value instanceof String string) {
      return string.length();
    }
    return value instanceof HostTable host ? host.length() : plainTable(value, guess).length();
  }

  /** Takes the two ends of a numeric {@code for}, and the most that their magnitudes may be. */
  public static void requireWithin(double start, double limit, double bound, int guess) {
    require(Math.abs(start) <= bound && Math.abs(limit) <= bound, guess);
  }

  /** Whether a numeric {@code for} goes on. */
  public static boolean isWithin(double counter, double limit, double step) {
    return step > 0 ? counter <= limit : counter >= limit;
  }

  /** {@code math.random(low, high)}, given its draw. */
  public static double between(double draw, double low, double high, int guess) {
    require(low <= high, guess);
    return LuaRandom.between(draw, low, high);
  }

  /** Takes what a distribution gave, which is NaN for parameters that are an error. */
  public static double drawn(double number, int guess) {
    require(!Double.isNaN(number), guess);
    return number;
  }

  /** Takes results, which must be exactly one value. */
  public static @Nullable Object oneResult(@Nullable Object results, int guess) {
    if (results instanceof Object[] all) {
      require(all.length == 1, guess);
      return all[0];
    }
    return results;
  }

  public static void requireFewResults(@Nullable Object results, int guess) {
    require(!(results instanceof Object[] all) || all.length <= FEW_VALUES, guess);
  }

  public static @Nullable Object box(double number, @Nullable Object other) {
    return other == NUMBER ? (Object) number : other;
  }

  /** The double of a value as a mixed one. */
  public static double numberPart(@Nullable Object value) {
    return value instanceof Double number ? number : 0;
  }

  /** The object of a value as a mixed one. */
  public static @Nullable Object otherPart(@Nullable Object value) {
    return value instanceof Double ? NUMBER : value;
  }

  /** The boolean or nil that a cell stands for; {@link #NUMBER} for any other cell. */
  public static @Nullable Object truthOrNil(double cell) {
    if (Cell.isBoolean(cell)) {
      return Cell.isTrue(cell) ? Boolean.TRUE : Boolean.FALSE;
    }
    return Cell.isAbsent(cell) ? null : NUMBER;
  }

  public static boolean equalsNumber(@Nullable Object value, double number) {
    return value instanceof Double boxed && boxed == number;
  }

  public static boolean mixedEqualsNumber(double value, @Nullable Object other, double number) {
    return other == NUMBER && value == number;
  }

  /** See {@link #equal}. */
  public static boolean mixedEqual(
      double a,
      @Nullable Object otherA,
      double b,
      @Nullable Object otherB,
      LuaState lua,
      int guess) {
    if (otherA == NUMBER || otherB == NUMBER) {
      return otherA == otherB && a == b;
    }
    return equal(otherA, otherB, lua, guess);
  }

  /** Whether a field's cell, and its object as a mixed value, are that plain string. */
  public static boolean isText(double cell, @Nullable Object other, long textBits, String text) {
    return Double.doubleToRawLongBits(cell) == textBits && (other == text || text.equals(other));
  }

  /** Most strings that differ are told apart by their hashes, which they remember. */
  public static boolean equalsString(@Nullable Object value, String constant, int hash) {
    return value == constant
        || (value instanceof String string
            && string.length() == constant.length()
            && string.hashCode() == hash
            && string.equals(constant));
  }

  public static boolean equalsTruth(@Nullable Object value, boolean truth) {
    return value instanceof Boolean flag && flag == truth;
  }

  /** {@code ==}, where that needs no metamethod. */
  public static boolean equal(@Nullable Object a, @Nullable Object b, LuaState lua, int guess) {
    int rowA = WorldAccess.rowOfAnyHandle(a);
    int rowB = WorldAccess.rowOfAnyHandle(b);
    if (rowA != Rows.NONE && rowB != Rows.NONE) {
      return rowA == rowB;
    }
    require(
        !(a instanceof LuaTable table && table.metatable() != null && b instanceof LuaTable),
        guess);
    return Operators.equal(a, b, lua);
  }

  /** Whether the value is the entity at that row, or nil for {@link Rows#NONE}. */
  public static boolean isEntity(int row, @Nullable Object value) {
    return row == Rows.NONE ? value == null : WorldAccess.rowOfAnyHandle(value) == row;
  }

  /** A row of what {@code world.near} found, or {@link Rows#NONE} for nil. */
  public static int rowAt(int[] rows, double key) {
    int position = position(key);
    return position >= 1 && position <= rows.length ? rows[position - 1] : Rows.NONE;
  }
}
