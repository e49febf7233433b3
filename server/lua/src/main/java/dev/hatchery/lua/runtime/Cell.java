package dev.hatchery.lua.runtime;

import dev.hatchery.lua.cost.Costs;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A variable that closures share and assign to. It belongs to one state. */
public final class Cell {

  final long birth;
  private @Nullable Object value;
  private @Nullable Saved runRecord;
  private boolean savedInCall;

  private Cell(@Nullable Object value, LuaState state) {
    state.allocate(Costs.CELL_BYTES);
    this.birth = state.journal.nextBirth();
    this.value = value;
  }

  public static Cell of(@Nullable Object value, LuaState state) {
    return new Cell(value, state);
  }

  public @Nullable Object get() {
    return value;
  }

  /** Assigns to it; the name is for the warning if the change has to be undone. */
  public void set(@Nullable Object newValue, String name, LuaState state) {
    if (birth <= state.journal.callStart) {
      save(newValue, name, state.journal);
    }
    value = newValue;
  }

  boolean isSavedForRun() {
    return runRecord != null;
  }

  private void save(@Nullable Object newValue, String name, Journal journal) {
    journal.noteStored(newValue);
    if (runRecord == null && journal.outlivesRun(birth)) {
      runRecord = new Saved();
      journal.runLog.add(runRecord);
    }
    if (runRecord != null && runRecord.name == null && !journal.loading()) {
      runRecord.name = name;
    }
    if (journal.savepoints && !savedInCall) {
      savedInCall = true;
      journal.callLog.add(new Saved());
    }
  }

  private final class Saved extends Undo {
    private final @Nullable Object old = value;
    private @Nullable String name;

    @Override
    Object subject() {
      return Cell.this;
    }

    @Override
    void restore() {
      value = old;
      savedInCall = false;
      if (this == runRecord) {
        runRecord = null;
      }
    }

    @Override
    void report(VariableNames names, Set<String> changed) {
      if (name != null && !Objects.equals(old, value)) {
        changed.add(name);
      }
    }

    @Override
    void release() {
      savedInCall = false;
    }
  }
}
