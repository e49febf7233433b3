package dev.hatchery.engine.specializer.bytecode;

import dev.hatchery.engine.site.SpecializedRun;

/**
 * What is generated for a system. Its class holds nothing of any world: the constants and sites are
 * given to its constructor, as an array.
 */
public interface SpecializedCode {
  /** Makes that many calls, on the run's rows; or one, with its arguments. */
  void run(SpecializedRun run, int calls);
}
