package dev.hatchery.engine.kernel;

import dev.hatchery.engine.storage.Cell;
import org.jspecify.annotations.Nullable;

/**
 * Turns operands into numbers or cells, leaving the entity wherever the general tier must decide.
 */
final class Conversions {
  private final Code code;

  Conversions(Code code) {
    this.code = code;
  }

  static boolean isNumber(Operand operand) {
    return operand instanceof Operand.Held held
        ? held.isNumber()
        : operand instanceof Operand.Constant constant && constant.value() instanceof Double;
  }

  /** The operand as a number, for arithmetic. */
  Operand number(Operand operand, int line) {
    if (isNumber(operand)) {
      return operand;
    }
    if (operand instanceof Operand.Constant) {
      throw new Unsupported(line, "does arithmetic on " + describe(operand));
    }
    Operand cell = cell(operand, line);
    code.bailUnless(Cell.class, "isNumber", cell);
    return new Operand.Held(
        cell instanceof Operand.Named named ? named.register : ((Operand.Held) cell).register(),
        true);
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
      code.bailUnless(Cell.class, "isNumber", operand);
      return operand;
    }
    if (operand instanceof Operand.Held) {
      return operand;
    }
    throw new Unsupported(line, "uses " + describe(operand) + " as a value");
  }

  /** Whether Lua takes the operand as true, if that is known while compiling. */
  static @Nullable Boolean truth(Operand operand) {
    if (operand instanceof Operand.Constant constant) {
      return constant.value() != null && !constant.value().equals(false);
    }
    return (operand instanceof Operand.Self || isNumber(operand)) ? true : null;
  }

  static String describe(Operand operand) {
    if (operand instanceof Operand.Constant constant) {
      return constant.value() == null
          ? "nil"
          : "a " + dev.hatchery.lua.runtime.Values.typeName(constant.value());
    }
    return operand instanceof Operand.Self ? "the entity itself" : "a field's value";
  }
}
