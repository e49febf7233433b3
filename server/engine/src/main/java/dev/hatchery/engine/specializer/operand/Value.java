package dev.hatchery.engine.specializer.operand;

import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.specializer.speculation.Uses;
import dev.hatchery.lua.syntax.FunctionNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a Lua value while compiling, and the JVM locals that hold the rest. Those are
 * not written again while the value is in use.
 */
public sealed interface Value
    permits Value.Constant,
        Value.Num,
        Value.Truth,
        Value.Row,
        Value.Boxed,
        Value.Mixed,
        Value.NearRows,
        Value.LocalClosure,
        StoredPath,
        LocalTable {
  Constant NIL = new Constant(null);

  /** The same in every run. */
  record Constant(@Nullable Object value) implements Value {}

  /**
   * A number.
   *
   * @param push emits code with no effects that pushes it
   * @param settled whether that only reads a local which stays as it is
   * @param origin how it came about, which spares an index or a write some conversions
   */
  record Num(Runnable push, boolean settled, @Nullable Origin origin) implements Value {
    public Num(Runnable push, boolean settled) {
      this(push, settled, null);
    }
  }

  /** What is known of a number. */
  sealed interface Origin {}

  /** Says that a number is not -0, as no stored one is. */
  record NoNegativeZero() implements Origin {}

  /** Says that a number is a position from 1, which that local has as an int. */
  record Position(int local) implements Origin {}

  /**
   * Says that a number is whole, and not -0.
   *
   * @param push emits code with no effects that pushes it as an int
   * @param bound the most that its magnitude can be
   */
  record Whole(Runnable push, int bound) implements Origin {
    /** Two such bounds still add up to an int. */
    public static final int MAX_BOUND = (1 << 30) - 1;
  }

  /** Says that a number is the floor of another, plus a small constant. */
  record Floor(Value of, int plus) implements Origin {}

  /** A boolean, as an int. */
  record Truth(int local) implements Value {}

  /** An entity, as its row; with {@code optional}, -1 is nil. */
  record Row(int local, boolean optional, Tags readOnly) implements Value {}

  /**
   * Anything, as the general tier holds it.
   *
   * @param uses where to note what is done with it, if it was read from somewhere
   * @param likely the tables, functions and strings that it may well be
   */
  record Boxed(int local, @Nullable Uses uses, List<Object> likely) implements Value {
    public Boxed(int local) {
      this(local, null, List.of());
    }
  }

  /**
   * Anything, with no box for a number; see {@link dev.hatchery.engine.site.Checks}.
   *
   * @param isCell whether the double is a field's cell, whatever the value
   */
  record Mixed(int number, int other, @Nullable Uses uses, boolean isCell) implements Value {
    public Mixed(int number, int other, @Nullable Uses uses) {
      this(number, other, uses, false);
    }
  }

  /**
   * The array that {@code world.near} or {@code world.find} returns, as an {@code int[]} of rows.
   */
  record NearRows(int local, Tags readOnly, Allocation allocation) implements Value {}

  /** A function that was made during the call, and is only ever called. */
  record LocalClosure(FunctionNode function, Activation outer, Allocation allocation)
      implements Value {}
}
