package dev.hatchery.engine.script.grids;

import dev.hatchery.engine.grid.GridPath;
import dev.hatchery.engine.grid.GridRay;
import dev.hatchery.engine.grid.GridShape;
import dev.hatchery.engine.rules.GridCosts;
import dev.hatchery.lua.operation.Args;
import dev.hatchery.lua.runtime.AnyTable;
import dev.hatchery.lua.runtime.Builtin;
import dev.hatchery.lua.runtime.LuaError;
import dev.hatchery.lua.runtime.LuaFunction;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.runtime.LuaTable;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The methods of a grid. Each is a built-in function named {@code grid.method}. */
public final class GridFunctions {
  public static final String PREFIX = "grid.";
  public static final String DIAGONAL = "diagonal";

  /** The grid is also argument 0, which errors leave out when they number the others. */
  private interface Method {
    @Nullable Object run(GridAccess grid, @Nullable Object[] arguments, LuaState lua);
  }

  private static final Map<String, Builtin> METHODS =
      Map.ofEntries(
          method("get", GridFunctions::get),
          method("set", GridFunctions::set),
          method("fill", GridFunctions::fill),
          method("count", GridFunctions::count),
          method("sum", GridFunctions::sum),
          method("pick", GridFunctions::pick),
          method("cells", GridFunctions::cells),
          method("path", GridFunctions::path),
          method("ray", GridFunctions::ray));

  private GridFunctions() {}

  public static Set<String> names() {
    return METHODS.keySet();
  }

  static @Nullable Builtin named(String name) {
    return METHODS.get(name);
  }

  private static Map.Entry<String, Builtin> method(String name, Method body) {
    return Map.entry(
        name,
        new Builtin(
            PREFIX + name,
            (lua, arguments) -> {
              lua.charge(GridCosts.CALL);
              if (!(Args.get(arguments, 0) instanceof GridHandle grid)) {
                throw new LuaError("call a grid's method with a colon, as in g:" + name + "(...)");
              }
              return body.run(grid.access(), arguments, lua);
            }));
  }

  private static @Nullable Object get(GridAccess grid, @Nullable Object[] arguments, LuaState lua) {
    double cell = grid.get(Args.number(arguments, 1, lua), Args.number(arguments, 2, lua));
    return Double.isNaN(cell) ? null : grid.shape().value(cell);
  }

  private static Object set(GridAccess grid, @Nullable Object[] arguments, LuaState lua) {
    lua.charge(GridCosts.set(grid.shape()));
    grid.set(
        Args.number(arguments, 1, lua),
        Args.number(arguments, 2, lua),
        grid.fit(Args.get(arguments, 3)));
    return LuaFunction.NONE;
  }

  private static Object fill(GridAccess grid, @Nullable Object[] arguments, LuaState lua) {
    grid.fill(grid.fit(Args.get(arguments, 1)), lua);
    return LuaFunction.NONE;
  }

  private static Object count(GridAccess grid, @Nullable Object[] arguments, LuaState lua) {
    double cell = sought(grid, arguments);
    return arguments.length == 2
        ? grid.count(cell, lua)
        : grid.countAround(
            cell,
            finite(arguments, 2, lua),
            finite(arguments, 3, lua),
            radius(arguments, 4, lua),
            diagonal(arguments, 5, true),
            lua);
  }

  private static Object sum(GridAccess grid, @Nullable Object[] arguments, LuaState lua) {
    if (arguments.length == 1) {
      lua.charge(GridCosts.sum(grid.shape()));
      return grid.cells().sum();
    }
    return grid.sumAround(
        finite(arguments, 1, lua),
        finite(arguments, 2, lua),
        radius(arguments, 3, lua),
        diagonal(arguments, 4, true),
        lua);
  }

  private static @Nullable Object pick(
      GridAccess grid, @Nullable Object[] arguments, LuaState lua) {
    return coordinates(grid, grid.pick(sought(grid, arguments), lua));
  }

  private static Object cells(GridAccess grid, @Nullable Object[] arguments, LuaState lua) {
    CellCursor cursor = grid.loop(sought(grid, arguments), lua);
    return new Builtin(
        "grid cells",
        (caller, unused) ->
            cursor.advance()
                ? LuaFunction.results((double) cursor.x(), (double) cursor.y())
                : null);
  }

  private static @Nullable Object path(
      GridAccess grid, @Nullable Object[] arguments, LuaState lua) {
    GridShape shape = grid.shape();
    int start = shape.indexOf(finite(arguments, 1, lua), finite(arguments, 2, lua));
    int goal = shape.indexOf(finite(arguments, 3, lua), finite(arguments, 4, lua));
    long bytesBefore = lua.bytesLeft();
    int[] walk =
        GridPath.find(
            grid.cells(),
            start,
            goal,
            diagonal(arguments, 5, false),
            () -> {
              lua.charge(GridCosts.PATH_PER_VISIT);
              lua.allocate(GridCosts.PATH_BYTES_PER_VISIT);
            });
    // The search's memory is free again.
    lua.allocate(lua.bytesLeft() - bytesBefore);
    if (walk == null) {
      return null;
    }
    LuaTable points = LuaTable.newArray(lua);
    for (int index : walk) {
      LuaTable point = new LuaTable(lua);
      int row = index / shape.width();
      point.set("x", (double) (index % shape.width()));
      point.set("y", (double) row);
      points.add(point);
    }
    return points;
  }

  private static @Nullable Object ray(GridAccess grid, @Nullable Object[] arguments, LuaState lua) {
    double[] ends = new double[4];
    for (int i = 0; i < ends.length; i++) {
      ends[i] = finite(arguments, i + 1, lua);
      if (Math.abs(ends[i]) > GridRay.MAX_COORDINATE) {
        throw Args.bad(i + 1, "a ray's ends must be within 2^28 of 0");
      }
    }
    lua.charge(GridCosts.ray(GridRay.crossings(ends[0], ends[1], ends[2], ends[3])));
    return coordinates(grid, GridRay.firstClosed(grid.cells(), ends[0], ends[1], ends[2], ends[3]));
  }

  private static @Nullable Object coordinates(GridAccess grid, int index) {
    int row = index / grid.shape().width();
    return index == GridShape.OUTSIDE
        ? null
        : LuaFunction.results((double) (index % grid.shape().width()), (double) row);
  }

  /** The cell to look for; NaN for a number that the grid's type cannot hold. */
  private static double sought(GridAccess grid, @Nullable Object[] arguments) {
    Object value = Args.get(arguments, 1);
    if (!(grid.shape().isBool() ? value instanceof Boolean : value instanceof Double)) {
      throw Args.expected(grid.shape().isBool() ? "boolean" : "number", arguments, 1);
    }
    return grid.shape().fit(value);
  }

  private static double finite(@Nullable Object[] arguments, int index, LuaState lua) {
    double number = Args.number(arguments, index, lua);
    if (!Double.isFinite(number)) {
      throw Args.bad(index, "a coordinate must be a finite number");
    }
    return number;
  }

  private static double radius(@Nullable Object[] arguments, int index, LuaState lua) {
    double radius = Args.number(arguments, index, lua);
    if (!(radius >= 0)) {
      throw Args.bad(index, "the radius must be 0 or more");
    }
    return radius;
  }

  private static boolean diagonal(@Nullable Object[] arguments, int index, boolean fallback) {
    if (Args.get(arguments, index) == null) {
      return fallback;
    }
    AnyTable options = Args.table(arguments, index);
    Object key = options.nextKey(null);
    if (key == null) {
      return fallback;
    }
    if (key.equals(DIAGONAL)
        && options.nextKey(key) == null
        && options.get(key) instanceof Boolean given) {
      return given;
    }
    throw Args.bad(index, "the only option is 'diagonal', which is true or false");
  }
}
