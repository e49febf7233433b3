package dev.hatchery.engine.script;

import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.storage.RowSet;
import dev.hatchery.engine.storage.Rows;
import dev.hatchery.engine.storage.Selection;
import dev.hatchery.engine.storage.Store;
import dev.hatchery.lua.runtime.LuaState;

/** One loop over {@code world.select}, whose members were fixed when it began. */
public final class MatchCursor {
  final Tags readOnly;
  private final Store store;
  private final Selection selection;
  private final RowSet members;
  private final long tagChangesAtStart;
  private int from;

  MatchCursor(Store store, Arguments.UsedQuery used) {
    this.store = store;
    readOnly = used.query.readOnly();
    selection = used.selection;
    members = selection.members();
    tagChangesAtStart = store.tagChanges();
  }

  /** The next member that still matches, or {@link Rows#NONE}. */
  public int next(LuaState lua) {
    for (int row = members.next(from); row != Rows.NONE; row = members.next(from)) {
      lua.charge(WorldCosts.SELECT_PER_MEMBER);
      from = row + 1;
      if (store.tagChanges() == tagChangesAtStart || selection.matches(row)) {
        return row;
      }
    }
    return Rows.NONE;
  }
}
