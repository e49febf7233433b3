package dev.hatchery.lua.cost;

/**
 * What a run, or the loading of a chunk, may use.
 *
 * @param steps the steps of all its calls together
 * @param callBytes the bytes that one call may allocate
 * @param keptBytes the bytes of all its calls for which {@code LuaState.escaped} holds
 * @param startDepth the call depth already used by the runs that this one is nested in
 */
public record Budget(long steps, long callBytes, long keptBytes, int startDepth) {
  /** The deepest that calls may nest. Tail calls add no depth. */
  public static final int MAX_DEPTH = 10_000;

  public static final Budget DEFAULT = new Budget(500_000_000, 256 << 20, 256 << 20, 0);
}
