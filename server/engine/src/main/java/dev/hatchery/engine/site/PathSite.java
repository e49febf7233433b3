package dev.hatchery.engine.site;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.storage.ColumnCache;
import dev.hatchery.engine.value.JsonArray;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.ValueInternals;
import dev.hatchery.engine.value.Values;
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

  /** Stands for a position that was not given. */
  public static final int AT_END = -1;

  private final RootSite root;
  private final boolean mayBeTyped;

  // Each key is a name, or else an object, which is a number if it is Checks.NUMBER.
  private final @Nullable MemberName[] names;
  private final @Nullable Object[] keys;
  private final double[] numbers;

  /** Takes the plain names among the keys, with null for the computed ones. */
  public PathSite(RootSite root, @Nullable MemberName[] names) {
    this.root = root;
    this.names = names;
    mayBeTyped = root instanceof MemberSite field && field.isRecord;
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
      setOtherwise(row, number, guess);
    }
  }

  public void set(int row, @Nullable Object value, int guess) {
    if (value instanceof Double number) {
      setNumber(row, number, guess);
    } else if (!(value instanceof Boolean && root.replaceScalar(row, this, value))) {
      setOtherwise(row, value, guess);
    }
  }

  private void setOtherwise(int row, @Nullable Object value, int guess) {
    int last = names.length - 1;
    if (last == 0 && root instanceof MemberSite field && field.tryReshape(row, keys[0], value)) {
      return;
    }
    JsonArray array = position(last) > 0 ? shortArray(row, last) : null;
    if (array != null && position(last) == array.size() + (value == null ? 0 : 1)) {
      if (value == null) {
        close(row, last, array, array.size() - 1);
      } else {
        open(row, last, array, array.size(), value);
      }
      return;
    }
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

  /** {@code table.insert}, which guesses that the position is in range. */
  public void insert(int row, int position, @Nullable Object value, int pathGuess, int guess) {
    JsonArray array = value == null ? null : shortArray(row, names.length);
    if (array != null && value != null) {
      open(row, names.length, array, within(position, array.size() + 1, guess) - 1, value);
    } else {
      HostTable view = view(row, pathGuess);
      view.insert(within(position, view.length() + 1, guess), value);
    }
  }

  /** {@code table.remove}, which guesses the same unless the array is empty. */
  public @Nullable Object remove(int row, int position, boolean wanted, int pathGuess, int guess) {
    JsonArray array = shortArray(row, names.length);
    if (array != null && !array.isEmpty()) {
      int index = within(position, array.size(), guess) - 1;
      // A table that is taken out is given as its view.
      if (!wanted || Values.depth(array.get(index)) == 0) {
        Object removed = StoredNodes.element(array, index + 1, world, pathGuess);
        close(row, names.length, array, index);
        return wanted ? removed : null;
      }
    }
    HostTable view = view(row, pathGuess);
    return view.length() == 0 && (position == AT_END || position == 1)
        ? null
        : view.remove(within(position, view.length(), guess));
  }

  private static int within(int position, int last, int guess) {
    Checks.require(position != 0 && position <= last, guess);
    return position == AT_END ? last : position;
  }

  /**
   * The array that so many keys lead to, if it is quicker to copy than to view; otherwise null. An
   * empty object will do for one.
   */
  private @Nullable JsonArray shortArray(int row, int length) {
    Object value = root instanceof MemberSite field && !mayBeTyped ? field.smallValue(row) : null;
    for (int step = 0; step < length && value != null; step++) {
      int index = indexIn(value, step);
      value = index < 0 ? null : ValueInternals.entryAt(value, index);
    }
    if (value instanceof JsonObject object) {
      return object.isEmpty() ? JsonArray.EMPTY : null;
    }
    return value instanceof JsonArray array && array.size() <= ValueInternals.FEW_ENTRIES
        ? array
        : null;
  }

  /** Inserts an item in a {@link #shortArray}, at the cost that its view would charge. */
  private void open(int row, int length, JsonArray array, int index, Object value) {
    MemberSite field = (MemberSite) root;
    Object stored = world.toStored(value, field.field(), field.viewDepth() + length);
    world.lua.allocate(WorldCosts.NEW_ENTRY_BYTES);
    resize(row, length, array, index, ValueInternals.withInserted(array, index, stored));
  }

  private void close(int row, int length, JsonArray array, int index) {
    resize(row, length, array, index, ValueInternals.without(array, index));
  }

  private void resize(int row, int length, JsonArray old, int index, Object now) {
    MemberSite field = (MemberSite) root;
    int depth = field.viewDepth() + length;
    world.lua.chargeLater(WorldCosts.shiftEntries(depth, old.size() - index));
    world.resized(
        field.field(),
        depth,
        Math.abs(Values.bytes(now) - Values.bytes(old)),
        Values.depth(old) > 1 || Values.depth(now) > 1);
    field.store(
        row, length == 0 ? now : with(requireNonNull(field.smallValue(row)), 0, length, now));
  }

  /** The value with another at the end of so many keys, which lead somewhere. */
  private Object with(Object value, int step, int length, Object inner) {
    if (step == length) {
      return inner;
    }
    int index = indexIn(value, step);
    Object entry = requireNonNull(ValueInternals.entryAt(value, index));
    return ValueInternals.withEntry(value, index, with(entry, step + 1, length, inner));
  }

  /** Where a stored value has one of the keys; negative if nowhere. */
  private int indexIn(@Nullable Object value, int step) {
    if (value instanceof JsonArray array) {
      return position(step) <= array.size() ? position(step) - 1 : -1;
    }
    if (!(value instanceof JsonObject object)) {
      return -1;
    }
    MemberName name = names[step];
    String text = name == null ? member(step) : null;
    return name != null ? name.indexIn(object) : text == null ? -1 : object.indexOf(text);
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
    int index = indexIn(value, step);
    if (value instanceof JsonArray array) {
      Object item =
          index < 0 || array.size() > MAX_COPIED_ENTRIES
              ? null
              : replaced(array.get(index), step + 1, scalar);
      return item == null ? null : ValueInternals.withReplaced(array, index, item);
    }
    if (!(value instanceof JsonObject object) || object.size() > MAX_COPIED_ENTRIES) {
      return null;
    }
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
