package dev.hatchery.lua.runtime;

import dev.hatchery.lua.cost.Costs;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A variable that closures share and assign to. It belongs to one state. */
public final class UpvalueCell {

  final long birth;
  private @Nullable Object value;
  private @Nullable Saved runRecord;
  private boolean savedInCall;

  private UpvalueCell(@Nullable Object value, LuaState state) {
    state.allocate(Costs.CELL_BYTES);
    this.birth = state.undoLog.nextBirth();
    this.value = value;
  }

  public static UpvalueCell of(@Nullable Object value, LuaState state) {
    return new UpvalueCell(value, state);
  }

  public @Nullable Object get() {
    return value;
  }

  /** Assigns to it; the name is for the warning if the change has to be undone. */
  public void set(@Nullable Object newValue, String name, LuaState state) {
    if (birth <= state.undoLog.callStart) {
      save(newValue, name, state.undoLog);
    }
    value = newValue;
  }

  boolean isSavedForRun() {
    return runRecord != null;
  }

  private void save(@Nullable Object newValue, String name, UndoLog undoLog) {
    undoLog.noteStored(newValue);
    if (runRecord == null && undoLog.outlivesRun(birth)) {
      runRecord = new Saved();
      undoLog.runLog.add(runRecord);
    }
    if (runRecord != null && runRecord.name == null && !undoLog.loading()) {
      runRecord.name = name;
    }
    if (undoLog.savepoints && !savedInCall) {
      savedInCall = true;
      undoLog.callLog.add(new Saved());
    }
  }

  private final class Saved extends Undo {
    private final @Nullable Object old = value;
    private @Nullable String name;

    @Override
    Object subject() {
      return UpvalueCell.this;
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
