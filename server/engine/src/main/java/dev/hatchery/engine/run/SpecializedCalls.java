package dev.hatchery.engine.run;

import dev.hatchery.engine.code.Rejection;
import dev.hatchery.engine.site.SpecializedRun;
import dev.hatchery.engine.specializer.SpecializedSystem;
import dev.hatchery.engine.specializer.bytecode.EmptyCalls;
import dev.hatchery.engine.specializer.bytecode.SpecializedCode;
import dev.hatchery.engine.storage.Page;
import dev.hatchery.engine.storage.RowSet;
import dev.hatchery.engine.storage.Rows;
import dev.hatchery.engine.storage.Selection;
import dev.hatchery.lua.runtime.Builtin;
import dev.hatchery.lua.runtime.LuaFunction;

/**
 * Offers a system's specialized code as the function that {@link SystemCalls} calls, for one run.
 */
final class SpecializedCalls {
  final LuaFunction function;
  private final SpecializedRun run;
  private int count = 1;

  /** With {@code undoable}, each call has a savepoint, and so must leave nothing unstored. */
  SpecializedCalls(SpecializedSystem system, SpecializedRun run, boolean undoable) {
    SpecializedCode code = system.code();
    this.run = run;
    function =
        new Builtin(
            "the system",
            (lua, arguments) -> {
              run.takeArguments(arguments);
              if (count > 1 && system.hasLoops()) {
                EmptyCalls.before(code, run, count);
              }
              code.run(run, count);
              Rejection rejection = run.rejection();
              if (rejection != null && !undoable && run.neededUndo()) {
                throw rejection;
              }
              if (rejection == null && undoable) {
                run.flush();
              }
              return run.result();
            });
  }

  /**
   * Calls code that takes rows on each match. So many matches count as one call, which can only
   * overstate the bytes of each.
   */
  void onMatches(SystemCalls calls, Selection matches, int matchesPerCall) {
    RowSet members = matches.members();
    int[] rows = new int[Math.min(matchesPerCall, members.count())];
    run.takeRows(rows, members.count(), matches);
    for (int next = members.next(0); next != Rows.NONE; next = members.next(rows[count - 1] + 1)) {
      count = members.list(next, rows);
      run.enterPage(count);
      calls.once();
    }
  }

  /** The same for some of the matches, which ascend. */
  void onSome(SystemCalls calls, int[] some, Selection matches, int matchesPerCall) {
    int[] rows = new int[Math.min(matchesPerCall, some.length)];
    run.takeRows(rows, some.length, matches);
    for (int next = 0; next < some.length; ) {
      int page = some[next] >> Page.BITS;
      count = 0;
      while (count < rows.length && next < some.length && some[next] >> Page.BITS == page) {
        rows[count++] = some[next++];
      }
      run.enterPage(count);
      calls.once();
    }
  }

  /** The same in a run's random order, for code that expects its rows in no one page. */
  void onShuffled(SystemCalls calls, long runKey, Selection matches, int matchesPerCall) {
    int[] order = MatchLoops.shuffled(matches.members().toArray(), runKey);
    int[] rows = new int[Math.min(matchesPerCall, order.length)];
    run.takeRows(rows, order.length, matches);
    run.tracker().trackRetags(order.length);
    for (int next = 0; next < order.length; next += count) {
      count = Math.min(rows.length, order.length - next);
      System.arraycopy(order, next, rows, 0, count);
      calls.once();
    }
  }
}
