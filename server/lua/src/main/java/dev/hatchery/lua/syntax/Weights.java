package dev.hatchery.lua.syntax;

/**
 * What each piece of syntax adds to the static weight around it, in steps of about a nanosecond or
 * two. Saved worlds replay under these figures, so a change to them changes which ticks fail.
 */
final class Weights {
  /** Any statement, operator or operand not listed here. */
  static final int NODE = 1;

  static final int INDEX = 2;
  static final int CALL = 10;
  static final int POWER = 20;

  /** A table constructor, before its fields. */
  static final int TABLE = 8;

  /** A closure, before its upvalues. */
  static final int CLOSURE = 6;

  /** Entering a function, or going round a loop once. */
  static final int ENTRY = 2;

  /**
   * The JIT compiler cannot keep up with a vast chunk, so code weighs {@link #COLD_FACTOR} times as
   * much once this much has gone before it. Literals and table constructors do not count.
   */
  static final int WARM_CODE = 50_000;

  static final int COLD_FACTOR = 6;

  /** What a function counts as towards that, and so what entering a cold one weighs. */
  static final int FUNCTION_CODE = 40;

  private static final int LITERAL_BYTES_PER_STEP = 16;

  private Weights() {}

  /** A string literal or a field name, which may have to be hashed or compared. */
  static int literal(String text) {
    return NODE + text.length() / LITERAL_BYTES_PER_STEP;
  }
}
