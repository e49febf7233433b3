package dev.hatchery.lua.runtime;

/**
 * What memory and work are charged as. The figures are fixed rather than measured from the JVM, so
 * that a budget runs out at the same point on every machine.
 */
public final class Costs {
  public static final int TABLE_BYTES = 64;

  /** An element of a sequence, with room for a boxed number. */
  public static final int SLOT_BYTES = 16;

  /** An entry of a table, with its share of the index. */
  public static final int ENTRY_BYTES = 40;

  /** A closure, before its upvalues. */
  public static final int CLOSURE_BYTES = 24;

  /** A string, before its bytes. */
  public static final int STRING_BYTES = 24;

  /** Copying or comparing strings. */
  public static final int COPIED_BYTES_PER_STEP = 16;

  /** Hashing strings, or any other loop over their bytes. */
  public static final int HASHED_BYTES_PER_STEP = 3;

  /** Keys up to this long are hashed at no charge. */
  static final int FREE_KEY_LENGTH = 16;

  /** A lookup that the syntax does not show, such as that of a metamethod. */
  static final int LOOKUP_STEPS = 4;

  /** Unwinding one call when an error is raised. */
  static final int UNWIND_STEPS = 600;

  private Costs() {}
}
