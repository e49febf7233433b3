package dev.hatchery.engine.script;

import dev.hatchery.engine.model.Names;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.storage.Cell;
import dev.hatchery.engine.storage.FlatFields;
import dev.hatchery.engine.storage.Rows;
import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.runtime.LuaTable;
import dev.hatchery.lua.value.LuaStrings;
import org.jspecify.annotations.Nullable;

/**
 * A short cut for spawning an entity of {@link FlatFields}, at the usual cost. Each method returns
 * the new row, or {@link Rows#NONE} having done nothing, for the usual way to accept or refuse.
 */
final class FlatSpawns {
  private final RunContext context;
  private final FlatFields fields = new FlatFields();

  /** The keys of the last constructor's tables that were found to be plain names. */
  private @Nullable Object @Nullable [] checkedKeys;

  FlatSpawns(RunContext context) {
    this.context = context;
  }

  int fromTable(Tags tags, LuaTable table) {
    int count = table.entryCount();
    if (table.length() > 0 || !context.entities.allows(tags, count) || !hasPlainKeys(table)) {
      return Rows.NONE;
    }
    fields.clear();
    @Nullable Object[] keys = table.entryKeys();
    long steps = 0;
    for (int i = 0; i < count; i++) {
      Object value = table.entryValue(i);
      double cell = value instanceof Double number ? number + 0.0 : Cell.of(value);
      boolean storable =
          value instanceof Double
              ? Double.isFinite(cell)
              : value instanceof Boolean || Cell.isPlainText(cell);
      if (!storable) {
        return Rows.NONE;
      }
      fields.add(String.valueOf(keys[i]), cell, value instanceof String ? value : null);
      steps += WorldCosts.copyMember(i);
    }
    return spawn(tags, steps, (long) WorldCosts.COPY_BYTES_PER_ENTRY * count);
  }

  int fromPrototype(int row) {
    Tags tags = context.store.tags(row);
    return fields.copy(context.store, row) && context.entities.allows(tags, fields.size())
        ? spawn(tags, WorldCosts.SPAWN_OPTIONS, 0)
        : Rows.NONE;
  }

  private int spawn(Tags tags, long moreSteps, long bytes) {
    LuaState lua = context.values.lua;
    long steps =
        moreSteps
            + WorldCosts.CREATE
            + (long) WorldCosts.CREATE_PER_PART * (tags.size() + fields.size());
    // A budget that runs out must do so at the usual point.
    if (steps > lua.stepsLeft() || bytes > lua.bytesLeft()) {
      return Rows.NONE;
    }
    lua.charge(steps);
    lua.allocate(bytes);
    context.retags++;
    return context.entities.spawn(tags, fields);
  }

  private boolean hasPlainKeys(LuaTable table) {
    @Nullable Object[] keys = table.entryKeys();
    if (keys == checkedKeys) {
      return true;
    }
    for (int i = 0; i < table.entryCount(); i++) {
      if (i == FlatFields.MAX_SIZE
          || !(keys[i] instanceof String name)
          || name.length() > Costs.FREE_KEY_LENGTH
          || !LuaStrings.isAscii(name)
          || Names.isId(name)) {
        return false;
      }
    }
    checkedKeys = table.hasLayoutKeys() ? keys : null;
    return true;
  }
}
