package dev.hatchery.engine.site;

import dev.hatchery.engine.script.WorldAccess;
import dev.hatchery.engine.storage.ColumnCache;
import dev.hatchery.engine.value.JsonArray;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.runtime.HostTable;
import dev.hatchery.lua.value.JsonNull;
import org.jspecify.annotations.Nullable;

/**
 * Reads stored arrays and objects where they lie. A <em>node</em> is the immutable value itself, a
 * {@link Spread}, or the view if one is open; it is good until the next write. A read gives a Lua
 * value or a node, charges what a view's would, and throws {@link WrongGuess} if it is given none.
 */
public final class StoredNodes {
  /** An object whose members are in columns. */
  record Spread(ColumnCache column, int row, Object shape) {}

  private StoredNodes() {}

  /** Whether it is a node that scripts must not see. */
  public static boolean needsView(@Nullable Object value) {
    return value instanceof JsonObject || value instanceof JsonArray || value instanceof Spread;
  }

  public static Object node(@Nullable Object value, int guess) {
    if (value != null && (needsView(value) || value instanceof HostTable)) {
      return value;
    }
    throw new WrongGuess(guess);
  }

  public static @Nullable Object optionalNode(@Nullable Object value, int guess) {
    return value == null ? null : node(value, guess);
  }

  static HostTable asView(@Nullable Object value, int guess) {
    if (value instanceof HostTable view) {
      return view;
    }
    throw new WrongGuess(guess);
  }

  public static @Nullable Object member(
      @Nullable Object node, MemberName name, WorldAccess world, int guess) {
    if (node instanceof JsonObject object) {
      int index = name.indexIn(object);
      return index < 0 ? null : toLua(object.value(index), world);
    }
    return node instanceof HostTable view
        ? view.getField(name.text)
        : named(node, name.text, world, guess);
  }

  public static @Nullable Object element(
      @Nullable Object node, int position, WorldAccess world, int guess) {
    if (node instanceof JsonArray array && position >= 1 && position <= array.size()) {
      Object item = array.get(position - 1);
      return item == null ? JsonNull.VALUE : toLua(item, world);
    }
    return otherElement(node, position, guess);
  }

  /** The element if it is a number, and quick to find; otherwise NaN. It charges nothing. */
  public static double peekElement(@Nullable Object node, int position) {
    if (node instanceof JsonArray array) {
      return position >= 1
              && position <= array.size()
              && array.get(position - 1) instanceof Double number
          ? number
          : Double.NaN;
    }
    return node instanceof HostTable view ? view.getNumberAt(position) : Double.NaN;
  }

  /** The same for a member. */
  public static double peekMember(@Nullable Object node, MemberName name) {
    return node instanceof JsonObject object && name.atHintIn(object) instanceof Double number
        ? number
        : Double.NaN;
  }

  /** The same for a mixed key. */
  public static double peekEntry(@Nullable Object node, double number, @Nullable Object other) {
    if (node instanceof Spread spread) {
      int index = ColumnCache.indexOfPlain(spread.shape, other);
      return index < 0 ? Double.NaN : spread.column.memberCell(spread.row, spread.shape, index);
    }
    return other == Checks.NUMBER ? peekElement(node, Checks.position(number)) : Double.NaN;
  }

  private static @Nullable Object otherElement(@Nullable Object node, int position, int guess) {
    return node(node, guess) instanceof HostTable view ? view.getAt(position) : null;
  }

  /** Takes a mixed key. */
  public static @Nullable Object entry(
      @Nullable Object node, double number, @Nullable Object other, WorldAccess world, int guess) {
    return other == Checks.NUMBER
        ? element(node, Checks.position(number), world, guess)
        : get(node, other, world, guess);
  }

  /** Takes a key that is no number. */
  static @Nullable Object get(
      @Nullable Object node, @Nullable Object key, WorldAccess world, int guess) {
    // A path may be followed many times over, so its keys must be free.
    if (!(key instanceof String bytes) || bytes.length() > Costs.FREE_KEY_LENGTH) {
      throw new WrongGuess(guess);
    }
    if (node instanceof HostTable view) {
      return view.get(bytes);
    }
    String text = world.toText(bytes);
    return text == null ? otherElement(node, 0, guess) : named(node, text, world, guess);
  }

  public static int length(@Nullable Object node, int guess) {
    if (node instanceof JsonArray array) {
      return array.size();
    }
    return node(node, guess) instanceof HostTable view ? view.length() : 0;
  }

  private static @Nullable Object named(
      @Nullable Object node, String text, WorldAccess world, int guess) {
    if (node(node, guess) instanceof Spread spread) {
      Object member = spread.column.member(spread.row, spread.shape, text);
      return member == null ? null : inside(spread, member, world);
    }
    Object stored = node instanceof JsonObject object ? object.get(text) : null;
    return stored == null ? null : toLua(stored, world);
  }

  static Object memberAt(Spread spread, int index, WorldAccess world) {
    return inside(spread, spread.column.memberAt(spread.row, spread.shape, index), world);
  }

  private static Object inside(Spread spread, Object member, WorldAccess world) {
    return ColumnCache.isSpread(member)
        ? new Spread(spread.column, spread.row, member)
        : toLua(member, world);
  }

  static Object toLua(Object stored, WorldAccess world) {
    return stored instanceof String text ? world.toLuaString(text) : stored;
  }
}
