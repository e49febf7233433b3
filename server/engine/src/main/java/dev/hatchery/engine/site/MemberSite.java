package dev.hatchery.engine.site;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.model.FieldType;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.storage.ColumnCache;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.Values;
import dev.hatchery.lua.runtime.HostTable;
import org.jspecify.annotations.Nullable;

/**
 * What fixed names reach in any entity, such as {@code body} or {@code body.pos.x}. Where objects
 * are spread, that has a column of its own. A view of the field overrides all its columns.
 */
public final class MemberSite extends RootSite {
  /** Copying a larger value for each change would lose to a view, which copies it once. */
  private static final int MAX_COPIED_BYTES = 4096;

  private final String field;
  private final @Nullable MemberSite parent;
  private final MemberName name;
  private final ColumnCache column;

  /** The type that a component gives it, if any. */
  private final @Nullable FieldType type;

  /** Whether it is a component's record, whose members have types. */
  final boolean isRecord;

  /** How many names follow the field's. */
  private final int depth;

  /** Without a parent, the name is the field's. Names are plain. */
  public MemberSite(
      @Nullable MemberSite parent,
      String name,
      ColumnCache column,
      @Nullable FieldType type,
      boolean isRecord) {
    this.isRecord = isRecord;
    this.parent = parent;
    this.name = new MemberName(name);
    this.column = column;
    this.type = type == FieldType.ANY || type == FieldType.DOUBLE ? null : type;
    field = parent == null ? name : parent.field;
    depth = parent == null ? 0 : parent.depth + 1;
  }

  /** Whether its component, if it has one, stores every number there as it is. */
  public boolean takesAnyNumber() {
    return type == null;
  }

  public double number(int row, int parentGuess, int guess) {
    double cell = column.cell(row);
    return Double.isNaN(cell) || world.hasEntityViews()
        ? Checks.number(value(row, parentGuess), guess)
        : cell;
  }

  /** Requires an array or an object. */
  public void requireContainer(int row, int parentGuess, int guess) {
    Checks.require(isPresent(row, parentGuess, guess), guess);
  }

  /** Requires an array, an object or nil. */
  public boolean isPresent(int row, int parentGuess, int guess) {
    if (!world.hasEntityViews() && column.peekContainer(row)) {
      return true;
    }
    return StoredNodes.optionalNode(value(row, parentGuess), guess) != null;
  }

  @Override
  public @Nullable Object value(int row, int guess) {
    Object node = world.hasEntityViews() ? null : column.peekNode(row);
    if (node == null) {
      return anyValue(row, guess);
    }
    return ColumnCache.isSpread(node) ? new StoredNodes.Spread(column, row, node) : node;
  }

  /**
   * Replaces a number in the spread object here; or does nothing. The key and the value are mixed.
   */
  public boolean tryMember(
      int row, double position, @Nullable Object key, double number, @Nullable Object other) {
    Object node = isRecord || openView(row) != null ? null : column.peekNode(row);
    if (node == null
        || !ColumnCache.isSpread(node)
        || other != Checks.NUMBER
        || !Cell.isStorable(number)
        || !column.replaceMemberAt(row, node, ColumnCache.indexOfPlain(node, key), number + 0.0)) {
      return false;
    }
    world.lua.chargeLater(WorldCosts.replaceScalar(depth + 1));
    return true;
  }

  /**
   * Adds a number or a boolean to the spread object here, or with nil removes one; or does nothing.
   */
  boolean tryReshape(int row, @Nullable Object key, @Nullable Object value) {
    Object node = isRecord || openView(row) != null ? null : column.peekNode(row);
    Object scalar = value instanceof Double number ? (Object) (number + 0.0) : value;
    if (node == null
        || !ColumnCache.isSpread(node)
        || !(key instanceof String member)
        || !(scalar instanceof Double number
            ? Cell.isStorable(number)
            : scalar == null || scalar instanceof Boolean)) {
      return false;
    }
    int following = column.reshape(row, node, member, scalar);
    if (following < 0) {
      return false;
    }
    world.lua.chargeLater(WorldCosts.shiftEntries(viewDepth(), following));
    world.resized(field, viewDepth(), JsonObject.slotBytes(member), false);
    if (scalar != null) {
      world.lua.allocate(WorldCosts.NEW_ENTRY_BYTES);
      world.state.checkSize();
    }
    return true;
  }

  private void setOtherwise(int row, @Nullable Object value, int guess) {
    if (parent == null || !parent.tryReshape(row, name.text, value)) {
      owner(row, guess).setField(name.text, value);
    }
  }

  /** What is here, if its field is small, lies whole in its column and has no view; or null. */
  @Nullable Object smallValue(int row) {
    if (parent != null) {
      return parent.smallValue(row) instanceof JsonObject object ? object.get(name.text) : null;
    }
    Object whole =
        openView(row) == null && Cell.isReference(column.cell(row)) ? column.reference(row) : null;
    return whole == null || ColumnCache.isSpread(whole) || Values.bytes(whole) > MAX_COPIED_BYTES
        ? null
        : whole;
  }

  /** Replaces a {@link #smallValue}, as its view would when its call ends. */
  void store(int row, Object value) {
    if (parent == null) {
      world.storeEdited(row, field, value);
    } else {
      parent.store(
          row, ((JsonObject) requireNonNull(parent.smallValue(row))).with(name.text, value));
    }
  }

  String field() {
    return field;
  }

  /** That of the view of what is here. */
  int viewDepth() {
    return depth + 1;
  }

  private @Nullable Object anyValue(int row, int guess) {
    HostTable view = openView(row);
    double cell = view == null ? column.cell(row) : Cell.ABSENT;
    if (Cell.isReference(cell)) {
      Object reference = column.reference(row);
      return ColumnCache.isSpread(reference)
          ? new StoredNodes.Spread(column, row, reference)
          : reference instanceof String text ? world.toLuaString(text) : reference;
    }
    return otherValue(row, cell, view, guess);
  }

  private @Nullable Object otherValue(int row, double cell, @Nullable HostTable view, int guess) {
    if (!Cell.isAbsent(cell)) {
      return Cell.scalar(cell);
    }
    return parent == null ? view : StoredNodes.member(parent.value(row, guess), name, world, guess);
  }

  @Override
  HostTable view(int row, int guess) {
    // An array of references is given as more than its view.
    HostTable open = parent == null && type != FieldType.ENTITIES ? openView(row) : null;
    if (open != null) {
      return open;
    }
    return StoredNodes.asView(owner(row, guess).getField(name.text), guess);
  }

  /** Below the field alone. */
  public void setNumber(int row, double number, int guess) {
    double stored = type == null ? number + 0.0 : type.isNumber() ? type.fit(number) : Double.NaN;
    if (!(Double.isFinite(stored) && replace(row, stored))) {
      setOtherwise(row, number, guess);
    }
  }

  public void set(int row, @Nullable Object value, int guess) {
    if (value instanceof Double number) {
      setNumber(row, number, guess);
    } else if (!(value instanceof Boolean truth
        && (type == null || type == FieldType.BOOL)
        && replace(row, Cell.of(truth)))) {
      setOtherwise(row, value, guess);
    }
  }

  private boolean replace(int row, double cell) {
    if (openView(row) != null || !column.replaceScalar(row, cell)) {
      return false;
    }
    world.lua.chargeLater(WorldCosts.replaceScalar(depth));
    return true;
  }

  @Override
  boolean replaceScalar(int row, PathSite path, Object scalar) {
    if (openView(row) != null || !Cell.isReference(column.cell(row))) {
      return false;
    }
    Object old = column.reference(row);
    boolean done;
    if (ColumnCache.isSpread(old)) {
      done = scalar instanceof Double number && path.replaceSpread(column, row, old, number);
    } else {
      Object changed = path.replaced(old, scalar);
      done = changed != null && column.replaceReference(row, Cell.REFERENCE, changed, 0);
    }
    if (done) {
      world.lua.chargeLater(WorldCosts.replaceScalar(depth + path.length()));
    }
    return done;
  }

  private @Nullable HostTable openView(int row) {
    return world.hasEntityViews() ? world.entityView(row, field) : null;
  }

  private HostTable owner(int row, int guess) {
    return parent == null ? world.handle(row, Tags.NONE) : parent.view(row, guess);
  }
}
