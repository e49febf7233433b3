package dev.hatchery.engine.site;

import dev.hatchery.engine.storage.ColumnCache;
import dev.hatchery.engine.value.JsonArray;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.ValueInternals;
import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.runtime.HostTable;
import dev.hatchery.lua.runtime.Indexing;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One place that writes at the end of a path of keys, or needs the view there. The code gives it
 * the computed keys first, through {@link #at}.
 */
public final class PathSite extends Site {
  /** Copying a larger value for each write would lose to a view, which copies it once. */
  private static final int MAX_COPIED_ENTRIES = 16;

  private final RootSite root;
  private final boolean mayBeTyped;

  // Each key is a name, or else an object, which is a number if it is Checks.NUMBER.
  private final @Nullable MemberName[] names;
  private final @Nullable Object[] keys;
  private final double[] numbers;

  /**
   * Takes the plain names among the keys, with null for the computed ones.
   *
   * @param mayBeTyped whether the root is a component's record
   */
  public PathSite(RootSite root, @Nullable MemberName[] names, boolean mayBeTyped) {
    this.root = root;
    this.names = names;
    this.mayBeTyped = mayBeTyped;
    keys = new Object[names.length];
    numbers = new double[names.length];
  }

  /** Takes a mixed value. */
  public PathSite at(int index, double number, @Nullable Object other) {
    // A store of a reference costs more than this test.
    if (keys[index] != other) {
      keys[index] = other;
    }
    numbers[index] = number;
    return this;
  }

  @Override
  void end() {
    super.end();
    Arrays.fill(keys, null);
  }

  public HostTable view(int row, int guess) {
    return viewAt(names.length, row, guess);
  }

  public void setNumber(int row, double number, int guess) {
    if (!(Double.isFinite(number) && root.replaceScalar(row, this, number + 0.0))) {
      setThroughView(row, number, guess);
    }
  }

  public void set(int row, @Nullable Object value, int guess) {
    if (value instanceof Double number) {
      setNumber(row, number, guess);
    } else if (!(value instanceof Boolean && root.replaceScalar(row, this, value))) {
      setThroughView(row, value, guess);
    }
  }

  private void setThroughView(int row, @Nullable Object value, int guess) {
    int last = names.length - 1;
    HostTable view = viewAt(last, row, guess);
    MemberName name = names[last];
    if (name != null) {
      view.setField(name.text, value);
    } else if (position(last) > 0) {
      view.setAt(position(last), value);
    } else {
      Indexing.set(view, Checks.box(numbers[last], keys[last]), value, world.lua);
    }
  }

  private HostTable viewAt(int length, int row, int guess) {
    HostTable view = root.view(row, guess);
    for (int i = 0; i < length; i++) {
      MemberName name = names[i];
      Object child =
          name != null
              ? view.getField(name.text)
              : keys[i] == Checks.NUMBER
                  ? view.getAt(position(i))
                  : StoredNodes.get(view, keys[i], world, guess);
      view = StoredNodes.asView(child, guess);
    }
    return view;
  }

  int length() {
    return names.length;
  }

  /** Replaces the number at this path in a spread object, if it has a column. */
  boolean replaceSpread(ColumnCache column, int row, Object spread, double number) {
    Object owner = spread;
    int last = names.length - 1;
    for (int step = 0; step < last; step++) {
      String member = member(step);
      owner = member == null ? null : column.member(row, owner, member);
      if (owner == null || !ColumnCache.isSpread(owner)) {
        return false;
      }
    }
    String member = mayBeTyped ? null : member(last);
    return member != null && column.replaceMember(row, owner, member, number);
  }

  /** The value with another number or boolean at this path; null if it has none, or is large. */
  @Nullable Object replaced(Object value, Object scalar) {
    return mayBeTyped ? null : replaced(value, 0, scalar);
  }

  private @Nullable Object replaced(@Nullable Object value, int step, Object scalar) {
    if (step == names.length) {
      return value instanceof Double || value instanceof Boolean ? scalar : null;
    }
    if (value instanceof JsonArray array) {
      int index = position(step) - 1;
      Object item =
          index < 0 || index >= array.size() || array.size() > MAX_COPIED_ENTRIES
              ? null
              : replaced(array.get(index), step + 1, scalar);
      return item == null ? null : ValueInternals.withReplaced(array, index, item);
    }
    if (!(value instanceof JsonObject object) || object.size() > MAX_COPIED_ENTRIES) {
      return null;
    }
    MemberName name = names[step];
    String text = name == null ? member(step) : null;
    int index = name != null ? name.indexIn(object) : text == null ? -1 : object.indexOf(text);
    Object member = index < 0 ? null : replaced(object.value(index), step + 1, scalar);
    return member == null ? null : ValueInternals.withReplaced(object, index, member);
  }

  private @Nullable String member(int step) {
    MemberName name = names[step];
    if (name != null) {
      return name.text;
    }
    return keys[step] instanceof String bytes && bytes.length() <= Costs.FREE_KEY_LENGTH
        ? world.toText(bytes)
        : null;
  }

  /** The key as a position in an array; below 1 if it is none. */
  private int position(int step) {
    return keys[step] == Checks.NUMBER ? Checks.position(numbers[step]) : 0;
  }
}
