package dev.hatchery.engine.specializer;

import static org.objectweb.asm.Opcodes.*;

import dev.hatchery.engine.grid.GridShape;
import dev.hatchery.engine.model.GridDef;
import dev.hatchery.engine.rules.GridCosts;
import dev.hatchery.engine.script.grids.CellCursor;
import dev.hatchery.engine.script.grids.GridFunctions;
import dev.hatchery.engine.script.grids.GridHandle;
import dev.hatchery.engine.script.grids.GridTable;
import dev.hatchery.engine.site.GridSite;
import dev.hatchery.engine.specializer.bytecode.Assembler;
import dev.hatchery.engine.specializer.operand.Coercions;
import dev.hatchery.engine.specializer.operand.LocalTable;
import dev.hatchery.engine.specializer.operand.Results;
import dev.hatchery.engine.specializer.operand.Value;
import dev.hatchery.engine.specializer.speculation.Guess;
import dev.hatchery.lua.cost.Costs;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Compiles the calls of a known grid's methods into calls of its {@link GridSite}. It returns null
 * for those whose work outweighs a call, which then call the general tier's function.
 */
final class GridCompiler {
  private static final List<String> AXES = List.of("x", "y");
  private static final int MAX_BYTE = 255;

  /** A call's grid, and the arguments after it. */
  private record Call(GridSite site, GridShape shape, List<Value> values, Object node) {}

  private final Compilation pass;

  GridCompiler(Compilation pass) {
    this.pass = pass;
  }

  /** {@code world.grid.name} or {@code g.name}, as a constant; or null. */
  @Nullable Value read(@Nullable Object table, String name) {
    if (table instanceof GridTable grids) {
      return new Value.Constant(pass.setting.grids().containsKey(name) ? grids.handle(name) : null);
    }
    GridShape shape =
        table instanceof GridHandle grid ? pass.setting.grids().get(grid.name()) : null;
    return shape == null ? null : new Value.Constant(GridHandle.member(shape, name));
  }

  @Nullable Results call(String function, Results arguments, Object node) {
    Call call = callOf(arguments, node);
    if (call == null) {
      return null;
    }
    int count = call.values.size();
    return switch (function.substring(GridFunctions.PREFIX.length())) {
      case "get" -> count == 2 && areNumbers(call, 0, 2) ? get(call) : null;
      case "set" -> count == 3 && areNumbers(call, 0, 2) && isCell(call, 2) ? set(call) : null;
      case "count" ->
          count == 0 || !isCell(call, 0) ? null : count == 1 ? count(call) : around(call, 1);
      case "sum" -> around(call, 0);
      case "pick" ->
          count == 1 && isCell(call, 0) && pass.allows(Guess.NUMBER, node) ? pick(call) : null;
      default -> null;
    };
  }

  /** Begins {@code g:cells(value)}, and gives the local of its {@code CellCursor}; or null. */
  @Nullable Integer beginLoop(Results arguments, Object node) {
    Call call = callOf(arguments, node);
    if (call == null || call.values.size() != 1 || !isCell(call, 0)) {
      return null;
    }
    begin(call, List.of(cell(call, 0)));
    pass.code.call(GridSite.class, "loop");
    return pass.code.keep(ASTORE);
  }

  /** Moves such a loop on and gives its cell's x and y, or jumps to the exit. */
  List<Value> advance(int cursor, Assembler.Target exit) {
    Assembler code = pass.code;
    code.charge(Costs.ITERATOR_CALL_STEPS);
    code.load(ALOAD, cursor);
    code.call(CellCursor.class, "advance");
    code.jump(IFEQ, exit);
    List<Value> point = new ArrayList<>();
    for (String axis : AXES) {
      code.load(ALOAD, cursor);
      code.call(CellCursor.class, axis);
      point.add(pass.coerce.keepWhole(GridDef.MAX_CELLS));
    }
    return point;
  }

  private @Nullable Call callOf(Results arguments, Object node) {
    if (arguments.values().isEmpty()
        || !(Coercions.constant(arguments.values().get(0)) instanceof GridHandle grid)) {
      return null;
    }
    GridShape shape = pass.setting.grids().get(grid.name());
    List<Value> values = shape == null ? null : pass.calls.counted(arguments, node);
    return shape == null || values == null
        ? null
        : new Call(
            pass.sites.grid(grid.name(), shape), shape, values.subList(1, values.size()), node);
  }

  /** Whether it is worth knowing which numbers are whole. */
  boolean areInUse() {
    return !pass.setting.grids().isEmpty();
  }

  private Results get(Call call) {
    Assembler code = pass.code;
    GridShape shape = call.shape;
    List<Value> point = numbers(call, 0, 2);
    boolean isInside = pushIndex(call, point) && shape.wraps();
    int index = code.keep(ISTORE);
    Runnable read =
        () -> {
          code.constant(call.site);
          code.load(ILOAD, index);
          code.call(
              GridSite.class,
              shape.bytesPerCell() == Byte.BYTES
                  ? "byteAt"
                  : shape.bytesPerCell() == Double.BYTES ? "doubleAt" : "at");
        };
    if (isInside) {
      read.run();
      return Results.of(keepCell(shape));
    }
    Assembler.Target end = new Assembler.Target();
    code.push(0.0);
    int number = code.keep(DSTORE);
    code.instruction(ACONST_NULL);
    int other = code.keep(ASTORE);
    code.load(ILOAD, index);
    code.jump(IFLT, end);
    read.run();
    if (shape.isBool()) {
      code.boxTruth();
    } else {
      if (shape.bytesPerCell() == Byte.BYTES) {
        code.instruction(I2D);
      }
      code.store(DSTORE, number);
      pass.coerce.pushNumberMark();
    }
    code.store(ASTORE, other);
    code.place(end);
    return Results.of(
        shape.isBool() ? new Value.Boxed(other) : new Value.Mixed(number, other, null));
  }

  private Value keepCell(GridShape shape) {
    if (shape.isBool()) {
      return new Value.Truth(pass.code.keep(ISTORE));
    }
    return shape.bytesPerCell() == Byte.BYTES
        ? pass.coerce.keepWhole(MAX_BYTE)
        : pass.coerce.keepNumber();
  }

  /** Counts the call, and pushes a point's cell or none. Says whether the point was whole. */
  private boolean pushIndex(Call call, List<Value> point) {
    Value.Whole x = pass.coerce.wholeOf(point.get(0));
    Value.Whole y = pass.coerce.wholeOf(point.get(1));
    if (x == null || y == null) {
      begin(call, point);
      pass.code.call(GridSite.class, "indexOf");
      return false;
    }
    begin(call, List.of());
    x.push().run();
    y.push().run();
    pass.code.call(GridSite.class, "indexOfWhole");
    return true;
  }

  private Results set(Call call) {
    List<Value> point = numbers(call, 0, 2);
    Value cell = cell(call, 2);
    pass.code.charge(GridCosts.set(call.shape));
    pass.code.constant(call.site);
    pushIndex(call, point);
    pass.coerce.pushNumber(cell);
    pass.check(GridSite.class, "set", pass.guess(Guess.NO_ERROR, call.node));
    return Results.NONE;
  }

  private Results count(Call call) {
    begin(call, List.of(cell(call, 0)));
    pass.code.call(GridSite.class, "count");
    return Results.of(pass.coerce.keepNumber());
  }

  /** A sum, or a count, whose point comes after the value. */
  private @Nullable Results around(Call call, int point) {
    int count = call.values.size();
    Boolean diagonal =
        count == point + 3
            ? Boolean.TRUE
            : count == point + 4 ? option(call.values.get(count - 1)) : null;
    if (diagonal == null || !areNumbers(call, point, point + 3)) {
      return null;
    }
    List<Value> numbers = numbers(call, point, point + 3);
    if (point == 1) {
      numbers.add(0, cell(call, 0));
    }
    begin(call, numbers);
    pass.code.push(diagonal ? 1 : 0);
    pass.check(
        GridSite.class,
        point == 1 ? "countAround" : "sumAround",
        pass.guess(Guess.NO_ERROR, call.node));
    return Results.of(pass.coerce.keepNumber());
  }

  private static @Nullable Boolean option(Value options) {
    return (options instanceof LocalTable table
            && table.keys().equals(List.of(GridFunctions.DIAGONAL))
            && Coercions.constant(table.read(GridFunctions.DIAGONAL)) instanceof Boolean given)
        ? given
        : null;
  }

  private Results pick(Call call) {
    Assembler code = pass.code;
    pass.draws = true;
    begin(call, List.of(cell(call, 0)));
    pass.check(GridSite.class, "pick", pass.guess(Guess.NUMBER, call.node));
    int index = code.keep(ISTORE);
    List<Value> point = new ArrayList<>();
    for (String axis : AXES) {
      code.constant(call.site);
      code.load(ILOAD, index);
      code.call(GridSite.class, axis);
      point.add(pass.coerce.keepWhole(GridDef.MAX_CELLS));
    }
    return new Results(point, Results.NO_TAIL);
  }

  /** Counts the call, and pushes the site and those numbers. */
  private void begin(Call call, List<Value> numbers) {
    pass.code.charge(GridCosts.CALL);
    pass.code.constant(call.site);
    numbers.forEach(pass.coerce::pushNumber);
  }

  private boolean areNumbers(Call call, int from, int to) {
    return call.values.subList(from, to).stream()
        .allMatch(value -> pass.operators.takesAsNumber(value, call.node));
  }

  private List<Value> numbers(Call call, int from, int to) {
    List<Value> numbers = new ArrayList<>();
    call.values
        .subList(from, to)
        .forEach(value -> numbers.add(pass.coerce.number(value, call.node)));
    return numbers;
  }

  private boolean isCell(Call call, int index) {
    return call.shape.isBool() || areNumbers(call, index, index + 1);
  }

  /** An argument as the grid would hold it; NaN for a number that does not fit. */
  private Value cell(Call call, int index) {
    Value value = call.values.get(index);
    if (call.shape.isBool()) {
      pass.coerce.pushBoxed(value);
      pass.check(GridSite.class, "ofTruth", pass.guess(Guess.NO_ERROR, call.node));
    } else if (Coercions.constant(value) instanceof Double known) {
      return new Value.Constant(call.shape.fit(known));
    } else {
      Value number = pass.coerce.number(value, call.node);
      pass.code.constant(call.site);
      pass.coerce.pushNumber(number);
      pass.code.call(GridSite.class, "ofNumber");
    }
    return pass.coerce.keepNumber();
  }
}
