package dev.hatchery.engine.kernel;

import static java.util.Objects.requireNonNull;

import dev.hatchery.lua.runtime.LuaValues;
import org.jspecify.annotations.Nullable;

/**
 * Turns operands into numbers or cells, leaving the entity wherever the general tier must decide.
 */
final class Conversions {
  private final KernelBody code;

  Conversions(KernelBody code) {
    this.code = code;
  }

  boolean isNumber(Operand operand) {
    if (code.assumesNumbers && operand instanceof Operand.Named named) {
      named.usedAsValue = true;
      return true;
    }
    return operand instanceof Operand.Held held
        ? held.isNumber()
        : operand instanceof Operand.Constant constant && constant.value() instanceof Double;
  }

  /** The operand as a number, for arithmetic. */
  Operand number(Operand operand, int line) {
    if (isNumber(operand)) {
      return operand;
    }
    if (operand instanceof Operand.Constant || operand instanceof Operand.Made) {
      throw new Unsupported(line, "does arithmetic on " + describe(operand));
    }
    Operand cell = cell(operand, line);
    code.require(KernelBody.Demand.NUMBER, cell);
    return new Operand.Held(requireNonNull(cell.holder()), true);
  }

  /**
   * The operand as a cell. A NaN would pass for nil or a boolean there, so it leaves the entity.
   */
  Operand cell(Operand operand, int line) {
    if (operand instanceof Operand.Named named) {
      named.usedAsValue = true;
      return named;
    }
    if (operand instanceof Operand.Constant constant
        && (constant.value() == null || constant.value() instanceof Boolean)) {
      return operand;
    }
    if (isNumber(operand)) {
      code.require(KernelBody.Demand.NUMBER, operand);
      return operand;
    }
    if (operand instanceof Operand.Held) {
      return operand;
    }
    throw new Unsupported(line, "uses " + describe(operand) + " as a value");
  }

  /** Whether Lua takes the operand as true, if that is known while compiling. */
  @Nullable Boolean truth(Operand operand) {
    if (operand instanceof Operand.Constant constant) {
      return constant.value() != null && !constant.value().equals(false);
    }
    return (operand instanceof Operand.Self || operand instanceof Operand.Made || isNumber(operand))
        ? true
        : null;
  }

  static String describe(Operand operand) {
    if (operand instanceof Operand.Constant constant) {
      return constant.value() == null ? "nil" : "a " + LuaValues.typeName(constant.value());
    }
    if (operand instanceof Operand.Made) {
      return "a table";
    }
    return operand instanceof Operand.Self ? "the entity itself" : "a field's value";
  }
}
