package dev.hatchery.lua.runtime;

import dev.hatchery.lua.cost.RulesOneCosts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Records what a run changes, so that it can be undone. Each table, cell and closure is stamped
 * with its order of birth; only a write to something older than the current call comes here. It is
 * confined to its state's thread.
 */
final class UndoLog {
  private static final long NO_RUN = -1;

  final List<Undo> runLog = new ArrayList<>();
  final List<Undo> callLog = new ArrayList<>();

  /** The last birth before the current call. */
  long callStart = NO_RUN;

  boolean savepoints;
  boolean escaped;

  private long clock;
  private long runStart = NO_RUN;
  private int runLogAtCall;

  /** How many top levels are running, one inside another. */
  private int loads;

  /**
   * The first and last births of modules loaded during the run, whose changes get a warning too.
   */
  private final TreeMap<Long, Long> loadedBirths = new TreeMap<>();

  /** The cells and tables whose records left the run's log with an undone call. */
  private final Set<Object> undone = Collections.newSetFromMap(new IdentityHashMap<>(2));

  long nextBirth() {
    return ++clock;
  }

  boolean running() {
    return runStart != NO_RUN;
  }

  boolean loading() {
    return loads > 0;
  }

  /** Starts a top level; the result is for {@link #endLoad}. */
  long beginLoad() {
    loads++;
    return clock + 1;
  }

  void endLoad(long firstBirth) {
    if (--loads == 0 && running() && firstBirth <= clock) {
      loadedBirths.put(firstBirth, clock);
      callStart = clock;
    }
  }

  void beginRun(boolean withSavepoints) {
    runStart = clock;
    savepoints = withSavepoints;
    beginCall();
  }

  void beginCall() {
    if (!callLog.isEmpty()) {
      callLog.forEach(Undo::release);
      callLog.clear();
    }
    callStart = clock;
    runLogAtCall = runLog.size();
    escaped = false;
  }

  void undoCall() {
    restore(callLog);
    List<Undo> firstChanges = runLog.subList(runLogAtCall, runLog.size());
    firstChanges.forEach(undo -> undone.add(undo.subject()));
    restore(firstChanges);
    escaped = false;
  }

  /** Undoes the run, and returns the names of what it changed. */
  List<String> endRun(VariableNames names, int maxNames) {
    beginCall();
    List<String> changed = List.of();
    if (!runLog.isEmpty()) {
      changed = undoRun(names, maxNames);
    }
    loadedBirths.clear();
    if (!undone.isEmpty()) {
      undone.clear();
    }
    clock = runStart;
    runStart = NO_RUN;
    callStart = NO_RUN;
    return changed;
  }

  private List<String> undoRun(VariableNames names, int maxNames) {
    // What the run loaded can only be named before the undo, and older tables are named after it.
    Set<String> changed = new LinkedHashSet<>();
    List<Undo> oldTables = new ArrayList<>();
    VariableNames loadedNames = names.bornAfter(runStart);
    for (Undo undo : runLog) {
      if (undo instanceof TableUndo saved && saved.birth() <= runStart) {
        oldTables.add(undo);
      } else if (changed.size() < maxNames) {
        undo.report(loadedNames, changed);
      }
    }
    restore(runLog);
    for (int i = 0; i < oldTables.size() && changed.size() < maxNames; i++) {
      oldTables.get(i).report(names, changed);
    }
    return changed.stream().limit(maxNames).toList();
  }

  /** Whether something born then is a script's own state, rather than a run's scratch. */
  boolean outlivesRun(long birth) {
    if (birth <= runStart) {
      return true;
    }
    Map.Entry<Long, Long> load = loadedBirths.isEmpty() ? null : loadedBirths.floorEntry(birth);
    return load != null && birth <= load.getValue();
  }

  /** Whether a cell or table may have changed in this run without the run's log showing it. */
  boolean lacksHistory(Object subject, long birth) {
    return birth > runStart || (!undone.isEmpty() && undone.contains(subject));
  }

  void noteStored(@Nullable Object value) {
    if (value != null && !(value instanceof Number) && !(value instanceof Boolean)) {
      escaped = true;
    }
  }

  @Nullable TableUndo beforeChange(
      TableStorage storage, @Nullable String field, @Nullable Object value) {
    LuaTable table = (LuaTable) storage;
    noteStored(value);
    if (table.undo == null && outlivesRun(table.birth)) {
      runLog.add(startRecord(table, false));
    }
    if (savepoints && (table.undo == null || !table.undo.forCall)) {
      callLog.add(startRecord(table, true));
    }
    TableUndo undo = table.undo;
    if (undo != null) {
      undo.count();
      if (loading()) {
        undo.noteChangeByLoad();
      } else {
        undo.blame(field);
      }
    }
    return undo;
  }

  private static TableUndo startRecord(LuaTable table, boolean forCall) {
    if (table.state.underRulesOne()) {
      table.state.charge(RulesOneCosts.UNDO_RECORD_STEPS);
    }
    TableUndo undo = new TableUndo(table, forCall);
    table.undo = undo;
    return undo;
  }

  private static void restore(List<Undo> log) {
    for (int i = log.size() - 1; i >= 0; i--) {
      log.get(i).restore();
    }
    log.clear();
  }
}
