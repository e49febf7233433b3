package dev.hatchery.engine.site;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.storage.ColumnCache;
import dev.hatchery.engine.value.JsonArray;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.runtime.HostTable;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One {@code pairs} loop over a stored value, with no view of it. As a view does, it goes on from
 * the latest key, so each round may give it another {@link StoredNodes node}.
 *
 * <p>The code keeps that key, as the object of a mixed value, and its index: storing them here
 * would cost the collector's barrier in each round. They start as null and -1.
 */
public final class StoredPairs extends Site {
  private static final int END = -1;

  /** The key that a view has just given. */
  private @Nullable Object keyInView;

  @Override
  void end() {
    super.end();
    keyInView = null;
  }

  /** The next index, or a negative number at the end. It charges what a view would. */
  public int next(Object node, int index, @Nullable Object key, int guess) {
    if (node instanceof StoredNodes.Spread spread && ColumnCache.hasPlainNames(spread.shape())) {
      String[] names = ColumnCache.membersOf(spread.shape());
      if (key == null || (index < names.length && names[index] == key)) {
        return after(index, names.length);
      }
    }
    return anyNext(node, index, key, guess);
  }

  @SuppressWarnings("ReferenceEquality") // A miss only costs a search.
  private int anyNext(Object node, int index, @Nullable Object key, int guess) {
    if (node instanceof JsonArray array) {
      int next = key == Checks.NUMBER ? index + 1 : 0;
      return next < array.size() ? next : END;
    }
    String text = key instanceof String bytes ? world.toText(bytes) : null;
    if (node instanceof StoredNodes.Spread spread) {
      String[] names = ColumnCache.membersOf(spread.shape());
      return after(text == null ? -1 : atOrBefore(Arrays.binarySearch(names, text)), names.length);
    }
    if (node instanceof JsonObject object) {
      boolean stayed = text != null && index < object.size() && object.key(index) == text;
      return after(
          text == null ? -1 : stayed ? index : atOrBefore(object.indexOf(text)), object.size());
    }
    Object next = StoredNodes.asView(node, guess).nextKey(Checks.box(index + 1, key));
    keyInView = Checks.otherPart(next);
    return next == null ? END : next instanceof Double position ? position.intValue() - 1 : 0;
  }

  /** Takes a search's result, for a key that may have been removed. */
  private static int atOrBefore(int found) {
    return found < 0 ? ~found - 1 : found;
  }

  private int after(int index, int size) {
    world.lua.chargeLater(WorldCosts.NEXT_MEMBER);
    return index + 1 < size ? index + 1 : END;
  }

  /** The key at the index that was just given. A number is that index plus one. */
  public Object key(Object node, int index, int guess) {
    return node instanceof StoredNodes.Spread spread && ColumnCache.hasPlainNames(spread.shape())
        ? ColumnCache.membersOf(spread.shape())[index]
        : anyKey(node, index, guess);
  }

  private Object anyKey(Object node, int index, int guess) {
    Object key;
    if (node instanceof StoredNodes.Spread spread) {
      key = world.toLuaString(ColumnCache.membersOf(spread.shape())[index]);
    } else if (node instanceof JsonObject object) {
      key = world.toLuaString(object.key(index));
    } else {
      key = node instanceof JsonArray ? Checks.NUMBER : requireNonNull(keyInView);
    }
    // The value is known by its path, whose keys must cost nothing.
    Checks.require(!(key instanceof String name) || name.length() <= Costs.FREE_KEY_LENGTH, guess);
    return key;
  }

  /** The value there if it is a number, and quick to find; otherwise NaN. It charges nothing. */
  public static double peek(Object node, int index) {
    return node instanceof StoredNodes.Spread spread
        ? spread.column().memberCell(spread.row(), spread.shape(), index)
        : Double.NaN;
  }

  /** The value in any case: a Lua value, or a node. */
  public @Nullable Object value(Object node, int index, Object key, int guess) {
    if (node instanceof StoredNodes.Spread spread) {
      return StoredNodes.memberAt(spread, index, world);
    }
    if (node instanceof JsonObject object) {
      return StoredNodes.toLua(object.value(index), world);
    }
    return key == Checks.NUMBER
        ? StoredNodes.element(node, index + 1, world, guess)
        : ((HostTable) node).get(key);
  }
}
