package dev.hatchery.engine.kernel;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.columns.CellInput;
import dev.hatchery.engine.grid.GridShape;
import dev.hatchery.engine.grid.GridSpans;
import dev.hatchery.engine.grid.Neighbourhoods;
import dev.hatchery.engine.rules.GridCosts;
import dev.hatchery.engine.script.grids.GridFunctions;
import dev.hatchery.engine.script.grids.GridHandle;
import dev.hatchery.lua.runtime.LuaTable;
import dev.hatchery.lua.syntax.Expr;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Compiles the reading of grids. Over a grid's cells, a read at a fixed offset from the cell is a
 * column of the block, and any other is a call.
 */
final class GridCalls {
  private static final Operand NIL = new Operand.Constant(null);

  private final KernelBody code;
  private final Inputs inputs;
  private final Conversions conversions;

  GridCalls(KernelBody code, Inputs inputs, Conversions conversions) {
    this.code = code;
    this.inputs = inputs;
    this.conversions = conversions;
  }

  /** The arguments of a call on a cell, before {@code dt}. */
  List<Operand> cellArguments(String grid, int line) {
    Operand own = shifted(grid, 0, 0, true, line);
    return List.of(
        new Operand.Held(inputs.coordinate(0), true),
        new Operand.Held(inputs.coordinate(1), true),
        own);
  }

  /**
   * Takes a last argument {@code {diagonal = false}} as its constant. The general tier counts such
   * a table's bytes and numbers it, so this is for calls that no budget or other tier can see.
   */
  @Nullable Boolean literalOption(List<Expr> arguments, Scope scope) {
    return (inputs.mayMakeOptions
            && !scope.mayRepeat()
            && !arguments.isEmpty()
            && arguments.get(arguments.size() - 1) instanceof Expr.Table table
            && table.fields().size() == 1
            && table.fields().get(0).key() instanceof Expr.Str key
            && key.value().equals(GridFunctions.DIAGONAL)
            && table.fields().get(0).value() instanceof Expr.Bool given)
        ? given.value()
        : null;
  }

  /** With {@code diagonal}, that option follows the arguments. */
  Operand call(
      GridHandle handle,
      String method,
      List<Operand> arguments,
      @Nullable Boolean diagonal,
      int line) {
    String grid = handle.name();
    GridShape shape = inputs.shapeOf(grid, line);
    int count = arguments.size();
    if (inputs.sides == 1 && method.equals("get") && count == 2 && diagonal == null) {
      code.charge(GridCosts.CALL, false);
      return get(grid, arguments.get(0), arguments.get(1), line);
    }
    int first = method.equals("count") ? 1 : 0;
    if (diagonal == null && count == first + 4) {
      diagonal = fixedOption(arguments.get(--count), line);
    }
    if (inputs.sides > 1 || count != first + 3 || (first == 0 && !method.equals("sum"))) {
      throw new Unsupported(
          line, "calls a grid's '" + method + "' other than to read around one place");
    }
    Double radius = Operand.number(arguments.get(first + 2));
    if (radius == null || !(radius >= 0)) {
      throw new Unsupported(
          line, "gives a grid's '" + method + "' a radius that is not a fixed number");
    }
    int reach = Neighbourhoods.reach(radius);
    code.charge(GridCosts.CALL + GridCosts.around(shape, reach), true);
    return around(
        grid,
        first == 0 ? null : arguments.get(0),
        arguments.subList(first, first + 2),
        reach,
        !Boolean.FALSE.equals(diagonal),
        line);
  }

  private static boolean fixedOption(Operand options, int line) {
    if (options.equals(NIL)) {
      return true;
    }
    if (options instanceof Operand.Constant constant
        && constant.value() instanceof LuaTable table
        && table.length() + table.entryCount() == 1
        && table.getField(GridFunctions.DIAGONAL) instanceof Boolean given) {
      return given;
    }
    throw new Unsupported(line, "gives a grid options that are not fixed");
  }

  private Operand get(String grid, Operand x, Operand y, int line) {
    KernelBody.Offset across = offset(x, 0);
    KernelBody.Offset down = offset(y, 1);
    if (across != null && down != null) {
      return shifted(grid, across.cells(), down.cells(), inputs.shapeOf(grid, line).wraps(), line);
    }
    return new Operand.Held(
        read(grid, "get", List.of(conversions.number(x, line), conversions.number(y, line))),
        false);
  }

  private Operand shifted(String grid, int dx, int dy, boolean alwaysThere, int line) {
    boolean isBool = inputs.shapeOf(grid, line).isBool();
    if (isBool && code.assumesNumbers) {
      throw new Unsupported(line, "reads booleans");
    }
    return new Operand.Held(
        inputs.column(new CellInput.Shifted(inputs.numberOf(grid), dx, dy)),
        !isBool && (alwaysThere || code.assumesNumbers));
  }

  /** A sum, or with {@code sought} a count. */
  private Operand around(
      String grid,
      @Nullable Operand sought,
      List<Operand> point,
      int reach,
      boolean diagonal,
      int line) {
    GridShape shape = inputs.shapeOf(grid, line);
    int number = inputs.numberOf(grid);
    if (new KernelBody.Offset(0, 0).equals(offset(point.get(0), 0))
        && new KernelBody.Offset(1, 0).equals(offset(point.get(1), 1))
        && GridSpans.covers(shape, reach)) {
      if (sought == null) {
        return new Operand.Held(
            inputs.column(new CellInput.SumAround(number, reach, diagonal)), true);
      }
      double cell =
          sought instanceof Operand.Constant constant ? shape.fit(constant.value()) : Double.NaN;
      if (!Double.isNaN(cell)) {
        return new Operand.Held(
            inputs.column(new CellInput.CountAround(number, cell, reach, diagonal)), true);
      }
    }
    List<Operand> arguments = new ArrayList<>();
    if (sought != null) {
      arguments.add(
          shape.isBool() ? conversions.cell(sought, line) : conversions.number(sought, line));
      if (shape.isBool()) {
        code.bailUnless(Cell.class, "isBoolean", arguments.get(0));
      }
    }
    for (Operand coordinate : point) {
      Operand given = conversions.number(coordinate, line);
      code.require(KernelBody.Demand.FINITE, given);
      arguments.add(given);
    }
    arguments.add(new Operand.Constant((double) reach));
    arguments.add(new Operand.Constant(diagonal ? 1.0 : 0.0));
    return new Operand.Held(read(grid, sought == null ? "sum" : "count", arguments), true);
  }

  private static KernelBody.@Nullable Offset offset(Operand operand, int axis) {
    KernelBody.Register register = operand.holder();
    KernelBody.Offset offset = register == null ? null : register.offset;
    return offset != null && offset.axis() == axis ? offset : null;
  }

  private KernelBody.Register read(String grid, String method, List<Operand> arguments) {
    KernelBody.Register result = code.temporary();
    int number = inputs.numberOf(grid);
    code.add(
        out -> {
          arguments.forEach(out::push);
          out.readGrid(number, method, arguments.size());
          out.store(result);
        });
    return result;
  }
}
