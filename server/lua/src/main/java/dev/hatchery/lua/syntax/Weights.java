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

  private static final int LITERAL_BYTES_PER_STEP = 16;

  private Weights() {}

  /** A string literal or a field name, which may have to be hashed or compared. */
  static int literal(String text) {
    return NODE + text.length() / LITERAL_BYTES_PER_STEP;
  }
}
