package dev.hatchery.engine.run;

import dev.hatchery.engine.model.Query;
import dev.hatchery.engine.model.SystemDef;
import dev.hatchery.engine.space.Grid;
import dev.hatchery.engine.space.Points;
import dev.hatchery.engine.space.Searcher;
import dev.hatchery.engine.storage.RowSet;
import dev.hatchery.engine.storage.Rows;
import dev.hatchery.engine.storage.Selection;
import dev.hatchery.engine.storage.Store;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;

/**
 * Calls a system on what its definition asks for. Members are fixed when the loop starts, go by id,
 * and are skipped if they no longer match when their turn comes.
 */
final class Loops {
  private static final int STEPS_PER_TUPLE = 6;

  private static final int LOOK_AHEAD = 32;

  /** Only keeps the JIT from dropping the reads of {@link Grid#touch}. */
  double touched;

  private final Calls calls;
  private final Store store;
  private final Query query;
  private final Selection selection;

  Loops(Calls calls, Store store, Query query) {
    this.calls = calls;
    this.store = store;
    this.query = query;
    selection = store.select(query.condition());
  }

  void run(SystemDef system, List<String> position) {
    Query others = system.against() != null ? system.against() : query;
    if (system.within() != null) {
      nearPairs(others, system.against() == null, system.within(), position);
    } else if (system.against() != null) {
      allPairs(others);
    } else if (system.combine() > 1) {
      combinations(selection.members().toArray(), 0, new int[system.combine()], 0);
    } else {
      each();
    }
  }

  private void each() {
    RowSet members = selection.members();
    for (int row = members.next(0);
        row != Rows.NONE && !calls.outOfSteps();
        row = members.next(row + 1)) {
      if (selection.matches(row)) {
        calls.onEntity(store.id(row), calls.session.argument(row, query));
      }
    }
  }

  private void allPairs(Query others) {
    Selection second = store.select(others.condition());
    IntArrayList partners = IntArrayList.wrap(second.members().toArray());
    for (int row : selection.members().toArray()) {
      pairUp(row, partners, others, second);
    }
  }

  private void nearPairs(Query others, boolean unordered, double radius, List<String> position) {
    Selection second = store.select(others.condition());
    Points firsts = new Points(store, selection.members().toArray(), position);
    Points seconds = unordered ? firsts : new Points(store, second.members().toArray(), position);
    calls.charge((long) Searcher.BUILD_WORK * (selection.count() + second.count()));
    Grid grid = new Grid(seconds, radius, position.size() == 2);
    double[] point = new double[3];
    IntArrayList partners = new IntArrayList();
    for (int i = 0; i < firsts.size() && !calls.outOfSteps(); i++) {
      if (i % LOOK_AHEAD == 0) {
        touched += grid.touch(firsts, i, i + LOOK_AHEAD);
      }
      int row = firsts.row(i);
      if (selection.matches(row)) {
        firsts.copy(i, point);
        calls.charge(grid.search(point, radius, unordered ? row + 1 : 0, partners));
        store.prefetch(partners);
        pairUp(row, partners, others, second);
      }
    }
  }

  private void pairUp(int row, IntArrayList partners, Query others, Selection second) {
    for (int i = 0; i < partners.size() && selection.matches(row) && !calls.outOfSteps(); i++) {
      int partner = partners.getInt(i);
      calls.charge(STEPS_PER_TUPLE);
      if (partner != row && second.matches(partner)) {
        calls.onPair(row, query, partner, others);
      }
    }
  }

  /** Fills the tuple from one place on, with members from one index on. */
  private void combinations(int[] members, int from, int[] tuple, int place) {
    for (int i = from; i < members.length && allMatch(tuple, place) && !calls.outOfSteps(); i++) {
      calls.charge((long) STEPS_PER_TUPLE * (tuple.length - 1));
      tuple[place] = members[i];
      if (!selection.matches(members[i])) {
        continue;
      }
      if (place + 1 < tuple.length) {
        combinations(members, i + 1, tuple, place + 1);
      } else if (tuple.length == 2) {
        calls.onPair(tuple[0], query, tuple[1], query);
      } else {
        calls.onTuple(tuple, query);
      }
    }
  }

  private boolean allMatch(int[] tuple, int count) {
    for (int i = 0; i < count; i++) {
      if (!selection.matches(tuple[i])) {
        return false;
      }
    }
    return true;
  }
}
