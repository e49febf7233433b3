package dev.hatchery.lua.syntax;

/**
 * One declaration of a local variable or parameter. Variables compare by identity. The parser sets
 * the flags; they never change once it has returned.
 */
public final class Variable {
  private final String name;
  private boolean reassigned;
  private boolean captured;

  /** Makes a variable that is neither reassigned nor captured. */
  public Variable(String name) {
    this.name = name;
  }

  public String name() {
    return name;
  }

  /** Whether any statement but its declaration assigns to it. */
  public boolean reassigned() {
    return reassigned;
  }

  /** Whether a nested function refers to it. */
  public boolean captured() {
    return captured;
  }

  void markReassigned() {
    reassigned = true;
  }

  void markCaptured() {
    captured = true;
  }

  @Override
  public String toString() {
    return name;
  }
}
