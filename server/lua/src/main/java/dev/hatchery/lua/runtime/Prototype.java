package dev.hatchery.lua.runtime;

import dev.hatchery.lua.syntax.FunctionNode;
import java.util.List;
import java.util.function.Function;

/**
 * What is known of a compiled function before it runs. Compiled code tracks only the index of the
 * site that it is at; an error looks up the rest as it passes.
 *
 * @param factories gives the factory for each function of the chunk
 */
public record Prototype(
    String chunkName,
    FunctionNode tree,
    List<Site> sites,
    Function<FunctionNode, ClosureFactory> factories) {
  /**
   * A place where an error can arise.
   *
   * @param operands how each operand, or the function called, was reached
   */
  public record Site(int line, boolean tailCall, List<Origin> operands) {
    Origin operand(int index) {
      return index >= 0 && index < operands.size() ? operands.get(index) : Origin.UNKNOWN;
    }
  }

  /** How a value was reached: the kind is "global", "local", "upvalue", "field" or "method". */
  public record Origin(String kind, String name) {
    /** A value that has no name. */
    public static final Origin UNKNOWN = new Origin("", "?");

    boolean isKnown() {
      return !kind.isEmpty();
    }
  }
}
