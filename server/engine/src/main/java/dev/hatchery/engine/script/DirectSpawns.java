package dev.hatchery.engine.script;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.jit.OutOfLine;
import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.Definition;
import dev.hatchery.engine.model.Definitions;
import dev.hatchery.engine.model.Names;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.model.TemplateDef;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.state.SpawnFit;
import dev.hatchery.engine.storage.Rows;
import dev.hatchery.engine.storage.SpawnFields;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.ValueInternals;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.runtime.LuaTable;
import dev.hatchery.lua.value.LuaStrings;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A short cut for spawning an entity of {@link SpawnFields}, at the usual cost. A spawn is begun,
 * given its fields and finished, with no Lua in between. It ends with the new row, or with {@link
 * Rows#NONE} having done nothing, for the usual way to accept or refuse.
 */
public final class DirectSpawns {
  private static final int FITS = 16;

  private final RunContext context;
  private final SpawnFields fields = new SpawnFields();

  /** By the hashes of their tags. */
  private final @Nullable SpawnFit[] fits = new SpawnFit[FITS];

  /** How many of the fields the script names itself. */
  private int given;

  /** The keys of the last constructor's tables, if those are the given names. */
  private @Nullable Object @Nullable [] namedKeys;

  /** Takes the {@link #isPlainField plain names} that the script gives values for. */
  DirectSpawns(RunContext context, List<String> names) {
    this.context = context;
    names.forEach(fields::add);
    given = names.size();
  }

  /** Whether a key costs nothing to look up, nor to convert to or from text. */
  public static boolean isFreeKey(Object key) {
    return key instanceof String name && LuaStrings.isFreeKey(name);
  }

  /** Whether a field of that name costs no more than any other, and may be set. */
  public static boolean isPlainField(@Nullable Object key) {
    return key instanceof String name && isFreeKey(name) && !Names.isId(name);
  }

  /** The steps of taking that many fields from a table. */
  public static long stepsToCopy(int count) {
    long steps = 0;
    for (int i = 0; i < count; i++) {
      steps += WorldCosts.copyMember(i);
    }
    return steps;
  }

  public void begin() {
    fields.keep(given);
  }

  /** Gives the field at that index its value, and says whether that can be stored. */
  public boolean setNumber(int index, double number) {
    fields.setNumber(index, number + 0.0);
    return Double.isFinite(number);
  }

  /** See {@link SpawnFields#setRecord}. The caller counts the copying of the table. */
  public double[] setRecord(int index, JsonObject model) {
    return fields.setRecord(index, model);
  }

  /** Gives such an object one of its numbers, and says whether that can be stored. */
  public static boolean setMember(double[] record, int index, double number) {
    record[index] = number + 0.0;
    return Cell.isStorable(number);
  }

  /**
   * Gives a field any Lua value, or what {@link #object} gave. Unlike the rest, it charges or fails
   * at once for a table or a long string, and not in the general tier's order.
   */
  public boolean set(int index, @Nullable Object value) {
    if (value instanceof JsonObject) {
      fields.set(index, Cell.REFERENCE, value);
      return true;
    }
    if (setIfFree(index, value)) {
      return true;
    }
    Object stored = toStored(value, 0);
    if (stored != null) {
      fields.set(index, stored);
    }
    return stored != null;
  }

  /** False unless it is a value that costs nothing to store. */
  private boolean setIfFree(int index, @Nullable Object value) {
    if (value instanceof Double number) {
      return setNumber(index, number);
    }
    if (value instanceof EntityHandle entity) {
      return setNumber(index, (double) entity.id());
    }
    double cell = Cell.of(value);
    if (!Cell.isBoolean(cell) && !Cell.isPlainText(cell)) {
      return false;
    }
    fields.set(index, cell, value);
    return true;
  }

  /**
   * The stored copy of a table whose own copying the caller has counted; null if a value is nil.
   *
   * @param model has its keys, each with a number
   * @param values as for {@link #set}, in an array that it takes over
   * @param depth how many objects those are inside
   */
  @SuppressWarnings("NullAway") // No null is left in the array.
  public @Nullable Object object(JsonObject model, @Nullable Object[] values, int depth) {
    for (int i = 0; i < values.length; i++) {
      values[i] = toStored(values[i], depth);
      if (values[i] == null) {
        return null;
      }
    }
    return ValueInternals.withValues(model, values);
  }

  /** The general tier repeats a run that fails here, and it is that one which names the field. */
  private @Nullable Object toStored(@Nullable Object value, int depth) {
    return value instanceof JsonObject ? value : context.values.toStored(value, "data", depth);
  }

  /** Ends a spawn whose caller has counted its options, and the copying of its fields. */
  public int finish(Tags tags) {
    return finish(tags, 0, Long.MAX_VALUE, 0);
  }

  /** The same with a prototype. */
  public int finishAsCopy(Tags tags, int row) {
    context.views.storeRow(row);
    return addFieldsOf(row) ? finish(context.store.tags(row).plus(tags)) : Rows.NONE;
  }

  /** The same with a template, whose name is plain text. */
  public int finishFromTemplate(Tags tags, String name) {
    Definitions definitions = context.state.properties().definitions();
    return definitions.find(Definition.Kind.TEMPLATE, name) instanceof TemplateDef template
            && fields.layOver(template.data())
        ? finish(template.tags().plus(tags))
        : Rows.NONE;
  }

  private boolean addFieldsOf(int row) {
    return context.store.isLive(row) && fields.layOver(context.store, row);
  }

  int fromTable(Tags tags, LuaTable table) {
    if (table.length() > 0 || !takeNames(table)) {
      return Rows.NONE;
    }
    for (int i = 0; i < given; i++) {
      if (!setIfFree(i, table.entryValue(i))) {
        return Rows.NONE;
      }
    }
    return finishWithinBudget(
        tags, stepsToCopy(given), (long) WorldCosts.COPY_BYTES_PER_ENTRY * given);
  }

  int fromPrototype(int row) {
    forgetNames();
    // Storing what views have changed can fail, which must happen at the usual point too.
    return addFieldsOf(row) && (fields.depth() == 0 || !context.views.coverEntities())
        ? finishWithinBudget(context.store.tags(row), WorldCosts.SPAWN_OPTIONS, 0)
        : Rows.NONE;
  }

  /** A budget that runs out must do so at the usual point. */
  private int finishWithinBudget(Tags tags, long moreSteps, long bytes) {
    LuaState lua = context.values.lua;
    return bytes > lua.bytesLeft() ? Rows.NONE : finish(tags, moreSteps, lua.stepsLeft(), bytes);
  }

  private int finish(Tags givenTags, long moreSteps, long maxSteps, long bytes) {
    Tags tags = givenTags;
    int perPart = WorldCosts.CREATE_PER_PART;
    long overhead = 0;
    Map<String, ComponentDef> components = context.state.properties().components();
    if (!components.isEmpty()) {
      SpawnFit fit = fitFor(components, tags);
      if (!fit.apply(fields, context.store)) {
        return Rows.NONE;
      }
      tags = fit.tags();
      overhead = fit.overhead();
      perPart = WorldCosts.CREATE_PER_PART_WITH_COMPONENTS;
    }
    long steps = moreSteps + WorldCosts.CREATE + (long) perPart * (tags.size() + fields.size());
    if (steps > maxSteps || !context.entities.allows(tags, fields)) {
      return Rows.NONE;
    }
    context.values.lua.charge(steps);
    context.values.lua.allocate(bytes);
    context.retags++;
    // No path leads into a new row yet, so Views.moves need not hear of its arrays and objects.
    return context.entities.spawn(tags, fields, overhead);
  }

  private SpawnFit fitFor(Map<String, ComponentDef> components, Tags tags) {
    int bucket = (tags.hashCode() + fields.size()) & (FITS - 1);
    SpawnFit fit = fits[bucket];
    if (fit == null || !fit.isFor(components, tags, fields)) {
      fit = OutOfLine.get(() -> new SpawnFit(components, tags, fields));
      fits[bucket] = fit;
    }
    return fit;
  }

  /** Begins with a table's keys, unless one is not plain. */
  private boolean takeNames(LuaTable table) {
    @Nullable Object[] keys = table.entryKeys();
    if (keys == namedKeys && table.entryCount() == given) {
      begin();
      return true;
    }
    forgetNames();
    for (int i = 0; i < table.entryCount(); i++) {
      if (i == SpawnFields.MAX_SIZE || !isPlainField(keys[i])) {
        return false;
      }
      fields.add(String.valueOf(keys[i]));
    }
    given = fields.size();
    namedKeys = table.hasLayoutKeys() ? keys : null;
    return true;
  }

  private void forgetNames() {
    given = 0;
    namedKeys = null;
    begin();
  }
}
