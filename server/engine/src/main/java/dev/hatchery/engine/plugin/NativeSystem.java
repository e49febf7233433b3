package dev.hatchery.engine.plugin;

import java.util.List;

/**
 * A system written in Java. It is given its matches in blocks, in any order and on several threads
 * at once, so it must keep no state and treat each entity by itself. Worlds are replayed from their
 * logs, so it must give the same result every time: no clock, no randomness, and {@code
 * StrictMath}.
 */
public interface NativeSystem {
  /** The name that a system's {@code native} member gives. */
  String name();

  /** The query to use where the system's definition gives none. */
  String query();

  /** The numeric fields that it only reads, such as {@code vx} or {@code vel.x}. */
  List<String> reads();

  /** The numeric fields that it writes, and may read. */
  List<String> writes();

  /**
   * Works on one block of entities. An exception fails the run as a script's error would, and so
   * does an entity that lacks one of the declared fields, or a result that its field cannot hold.
   */
  void run(Columns columns, double dt);
}
