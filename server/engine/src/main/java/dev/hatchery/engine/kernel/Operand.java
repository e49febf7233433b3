package dev.hatchery.engine.kernel;

import dev.hatchery.engine.cell.ColumnKey;
import dev.hatchery.lua.runtime.LuaTable;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What an expression is known to be while compiling. */
sealed interface Operand {
  /** The register that holds it, unless it is known while compiling. */
  default KernelBody.@Nullable Register holder() {
    return this instanceof Held held
        ? held.register()
        : this instanceof Named named ? named.register : null;
  }

  /** Its value, if it is a constant number. */
  static @Nullable Double number(Operand operand) {
    return operand instanceof Constant constant && constant.value() instanceof Double number
        ? number
        : null;
  }

  default Set<Field> taintedBy() {
    KernelBody.Register register = holder();
    return register == null ? Set.of() : register.taintedBy;
  }

  default boolean neverNegativeZero() {
    KernelBody.Register register = holder();
    return register != null
        ? register.neverNegativeZero
        : this instanceof Constant constant && !Double.valueOf(-0.0).equals(constant.value());
  }

  /** A Lua value that is the same for every entity and every run. */
  record Constant(@Nullable Object value) implements Operand {}

  /** A table that the call has made. It never changes, and none of its fields is nil. */
  record Made(Map<String, Operand> fields, @Nullable LuaTable metatable) implements Operand {}

  /** An entity that the system is called on; see {@link Field#side}. */
  record Self(int side) implements Operand {}

  /**
   * A value in a register that is not written again while this is in use.
   *
   * @param isNumber if so it may be any double, NaN included; otherwise it is a cell
   */
  record Held(KernelBody.Register register, boolean isNumber) implements Operand {}

  /**
   * A field or a resource as it was when it was read. It is only loaded if it is used as a value,
   * since {@code e.pos} in {@code e.pos.x} is not.
   */
  final class Named implements Operand {
    static final int RESOURCE = -1;

    /** Whose it is: a {@link Field#side}, or {@link #RESOURCE}. */
    final int side;

    final ColumnKey key;
    final KernelBody.Register register;
    boolean indexed;
    boolean usedAsValue;

    Named(int side, ColumnKey key, KernelBody.Register register) {
      this.key = key;
      this.side = side;
      this.register = register;
    }

    boolean isResource() {
      return side == RESOURCE;
    }

    boolean isLoaded() {
      return usedAsValue || !indexed;
    }
  }
}
