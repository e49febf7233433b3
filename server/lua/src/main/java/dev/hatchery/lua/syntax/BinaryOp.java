package dev.hatchery.lua.syntax;

/** The operators that always evaluate both operands. */
public enum BinaryOp {
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE,
  FLOOR_DIVIDE,
  MODULO,
  POWER,
  CONCAT,
  EQUAL,
  NOT_EQUAL,
  LESS,
  LESS_EQUAL,
  GREATER,
  GREATER_EQUAL;

  /** Whether two numbers give a number. */
  public boolean isArithmetic() {
    return compareTo(POWER) <= 0;
  }

  /** Whether the result is always a boolean. */
  public boolean isComparison() {
    return compareTo(EQUAL) >= 0;
  }
}
