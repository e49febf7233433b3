package dev.hatchery.engine.site;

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
 */
public final class StoredPairs extends Site {
  /** The latest key as a mixed value, with {@link #position}; null before the first. */
  private @Nullable Object key;

  private int position;

  /** A key that is a string, as its object has it, and its index there. */
  private @Nullable String text;

  private int index;
  private @Nullable Object value;

  public void start() {
    key = null;
    text = null;
    value = null;
  }

  @Override
  void end() {
    super.end();
    start();
  }

  /** Moves on, and charges what a view would; false at the end. */
  public boolean next(@Nullable Object node, int guess) {
    if (node instanceof StoredNodes.Spread spread) {
      return nextMember(spread, guess);
    }
    if (node instanceof JsonObject object) {
      return nextMember(object, guess);
    }
    if (node instanceof JsonArray array) {
      position = key == Checks.NUMBER ? position + 1 : 1;
      key = Checks.NUMBER;
      value = StoredNodes.element(array, position, world, guess);
      return value != null;
    }
    return nextInView(StoredNodes.asView(node, guess), guess);
  }

  @SuppressWarnings("ReferenceEquality") // A miss only costs a search.
  private boolean nextMember(StoredNodes.Spread spread, int guess) {
    String[] names = ColumnCache.membersOf(spread.shape());
    boolean stayed = text == null || (index < names.length && names[index] == text);
    if (!advance(stayed ? index : Arrays.binarySearch(names, text), names.length)) {
      return false;
    }
    take(names[index], guess);
    value = StoredNodes.memberAt(spread, index, world);
    return true;
  }

  @SuppressWarnings("ReferenceEquality") // A miss only costs a search.
  private boolean nextMember(JsonObject object, int guess) {
    String latest = text;
    boolean stayed = latest == null || (index < object.size() && object.key(index) == latest);
    if (!advance(latest == null || stayed ? index : object.indexOf(latest), object.size())) {
      return false;
    }
    take(object.key(index), guess);
    value = StoredNodes.toLua(object.value(index), world);
    return true;
  }

  /** Takes the latest key's index, or where it would go. */
  private boolean advance(int found, int size) {
    world.lua.chargeLater(WorldCosts.NEXT_MEMBER);
    index = text == null ? 0 : found < 0 ? ~found : found + 1;
    return index < size;
  }

  private void take(String name, int guess) {
    text = name;
    key = free(world.toLuaString(name), guess);
  }

  private boolean nextInView(HostTable view, int guess) {
    Object next = view.nextKey(Checks.box(position, key));
    if (next == null) {
      return false;
    }
    key = Checks.otherPart(next);
    position = (int) Checks.numberPart(next);
    text = next instanceof String bytes ? world.toText(free(bytes, guess)) : null;
    value = view.get(next);
    return true;
  }

  /** The value is known by its path, whose keys must cost nothing. */
  private static String free(String bytes, int guess) {
    Checks.require(bytes.length() <= Costs.FREE_KEY_LENGTH, guess);
    return bytes;
  }

  public double position() {
    return position;
  }

  public @Nullable Object key() {
    return key;
  }

  /** A Lua value, or a node. */
  public @Nullable Object value() {
    return value;
  }
}
