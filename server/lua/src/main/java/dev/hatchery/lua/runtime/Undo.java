package dev.hatchery.lua.runtime;

import java.util.Set;

/** How to put one variable or table back as it was when a run or a call began. */
abstract class Undo {
  /** The cell or table. */
  abstract Object subject();

  abstract void restore();

  /** Adds the names to warn of. */
  abstract void report(VariableNames names, Set<String> changed);

  /** Lets go of a call's record, when the next call begins. */
  abstract void release();
}
