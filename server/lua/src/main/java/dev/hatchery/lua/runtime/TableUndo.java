package dev.hatchery.lua.runtime;

import static java.util.Objects.requireNonNull;

import dev.hatchery.lua.cost.RulesOneCosts;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A table as it was when a run or a call first changed it: its fields, and the old contents of each
 * array slot written since. Once there have been more changes than copying would cost, the table is
 * given copies of its arrays and the log stops. So undo costs no more than the changes did, and no
 * more memory than the table. That is why it need not be charged for.
 */
final class TableUndo extends Undo {
  private static final int MAX_FIELDS = 16;

  private record Write(Object array, int slot, @Nullable Object old) {}

  private final LuaTable table;
  private final @Nullable Object[] sequence;
  private final int length;
  private final @Nullable Object[] keys;
  private final @Nullable Object[] values;
  private final int used;
  private final int @Nullable [] index;
  private final long filter;
  private final boolean sharedKeys;
  private final boolean guarded;
  private final boolean numberKeys;
  private final boolean array;
  private final @Nullable LuaTable metatable;

  /** Whether it serves a call's savepoint rather than the run. */
  final boolean forCall;

  /** The run's record of the same table, if this is a call's; with how far that had got. */
  private final @Nullable TableUndo outer;

  private final int outerWrites;
  private final int outerAllowance;

  private final List<Write> writes = new ArrayList<>();

  /** How many more changes are logged; negative once the table has its own copies. */
  private int allowance;

  /** The named fields that scripts changed, and whether they changed anything else. */
  private final List<String> fields = new ArrayList<>();

  private boolean unnamedChange;

  /** Whether a module's top level changed it, which gets no warning and so leaves no name. */
  private boolean changedByLoad;

  TableUndo(LuaTable table, boolean forCall) {
    this.table = table;
    this.forCall = forCall;
    sequence = table.sequence;
    length = table.length;
    keys = table.keys;
    values = table.values;
    used = table.used;
    index = table.index;
    filter = table.filter;
    sharedKeys = table.sharedKeys;
    guarded = table.guarded;
    numberKeys = table.numberKeys;
    array = table.isArray();
    metatable = table.metatable;
    allowance = 4 + (sequence.length + keys.length) / 16;
    outer = table.undo;
    outerWrites = outer == null ? 0 : outer.writes.size();
    outerAllowance = outer == null ? 0 : outer.allowance;
  }

  long birth() {
    return table.birth;
  }

  /** Counts a change that is about to be made. */
  void count() {
    if (allowance == 0) {
      detach();
    }
    if (allowance >= 0) {
      allowance--;
    }
    if (outer != null) {
      outer.count();
    }
  }

  /** Remembers what to warn of. */
  void blame(@Nullable String field) {
    if (forCall) {
      if (outer != null) {
        outer.blame(field);
      }
    } else if (field == null) {
      unnamedChange = true;
    } else if (fields.size() < MAX_FIELDS && !fields.contains(field)) {
      fields.add(field);
    }
  }

  void noteChangeByLoad() {
    changedByLoad = true;
    if (outer != null) {
      outer.noteChangeByLoad();
    }
  }

  /** False only if neither that key nor the metatable has changed in the run. */
  boolean mayHaveChanged(String name) {
    if (forCall) {
      return outer == null || outer.mayHaveChanged(name);
    }
    return unnamedChange || changedByLoad || fields.size() == MAX_FIELDS || fields.contains(name);
  }

  /** Saves a slot of one of the table's arrays; false if nothing needs saving any more. */
  boolean save(Object slots, int slot, @Nullable Object old) {
    if (allowance >= 0) {
      writes.add(new Write(slots, slot, old));
    }
    return (outer != null && outer.save(slots, slot, old)) || allowance >= 0;
  }

  private void detach() {
    if (table.state.underRulesOne()) {
      table.state.charge(RulesOneCosts.undoCopySteps(table.sequence.length + table.keys.length));
    }
    table.sequence = table.sequence.clone();
    table.values = table.values.clone();
    if (!table.sharedKeys) {
      table.keys = table.keys.clone();
      table.index = table.index == null ? null : table.index.clone();
    }
  }

  @Override
  Object subject() {
    return table;
  }

  @Override
  void restore() {
    for (int i = writes.size() - 1; i >= 0; i--) {
      Write write = writes.get(i);
      if (write.array instanceof int[] slots) {
        slots[write.slot] = (Integer) requireNonNull(write.old);
      } else {
        ((@Nullable Object[]) write.array)[write.slot] = write.old;
      }
    }
    table.sequence = sequence;
    table.length = length;
    table.keys = keys;
    table.values = values;
    table.used = used;
    table.index = index;
    table.filter = filter;
    table.sharedKeys = sharedKeys;
    table.guarded = guarded;
    table.numberKeys = numberKeys;
    table.restoreArrayMark(array);
    table.metatable = metatable;
    if (outer != null) {
      outer.rewind(outerWrites, outerAllowance);
    }
    release();
  }

  /** Takes the run's record back to where it was before a call that has been undone. */
  private void rewind(int oldWrites, int oldAllowance) {
    writes.subList(oldWrites, writes.size()).clear();
    if (allowance < 0 && oldAllowance >= 0 && !table.state.underRulesOne()) {
      // The call's copies went with it. Copy for good, or each failing call could copy again.
      detach();
    } else {
      allowance = oldAllowance;
    }
  }

  @Override
  void report(VariableNames names, Set<String> changed) {
    for (String field : fields) {
      changed.add(names.of(table, field));
    }
    if (unnamedChange) {
      changed.add(names.of(table));
    }
  }

  @Override
  void release() {
    table.undo = outer;
  }
}
