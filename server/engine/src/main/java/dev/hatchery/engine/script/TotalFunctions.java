package dev.hatchery.engine.script;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.rules.ModelCosts;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.storage.NumberPath;
import dev.hatchery.engine.storage.Rows;
import dev.hatchery.engine.storage.Selection;
import dev.hatchery.lua.operation.Args;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.value.LuaMath;
import java.util.function.BiConsumer;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The {@code world} functions that sum up one field of a query's matches. */
final class TotalFunctions {
  private static final int MAX_PATH_LENGTH = 1024;

  private record Total(int count, double sum, double min, double max) {}

  private TotalFunctions() {}

  static void register(BiConsumer<String, WorldTable.Body> table) {
    table.accept("sum", (context, arguments) -> total(context, arguments).sum);
    table.accept("mean", ifAny(total -> total.sum / total.count));
    table.accept("min", ifAny(Total::min));
    table.accept("max", ifAny(Total::max));
  }

  private static WorldTable.Body ifAny(ToDoubleFunction<Total> result) {
    return (context, arguments) -> {
      Total total = total(context, arguments);
      return total.count == 0 ? null : (Object) result.applyAsDouble(total);
    };
  }

  private static Total total(RunContext context, @Nullable Object[] arguments) {
    LuaState lua = context.values.lua;
    Selection matches = context.arguments.query(arguments, 0).selection;
    String path = context.values.toStoredText(Args.string(arguments, 1, lua), "a field's name");
    if (path.length() > MAX_PATH_LENGTH) {
      throw Args.bad(1, "a field's path may have at most " + MAX_PATH_LENGTH + " characters");
    }
    NumberPath field = new NumberPath(context.store, path);
    lua.charge(
        ModelCosts.TOTAL
            + path.length()
            + context.store.liveCount() / WorldCosts.SKIPPED_ENTITIES_PER_STEP
            + ModelCosts.totalPerMatch(path.length(), field.dots()) * matches.count());
    context.touchAll();
    if (field.dots() > 0) {
      context.views.storeAll();
    }
    return add(matches, field);
  }

  private static Total add(Selection matches, NumberPath field) {
    int count = 0;
    double sum = 0;
    double min = Double.POSITIVE_INFINITY;
    double max = Double.NEGATIVE_INFINITY;
    for (int row = matches.next(0); row != Rows.NONE; row = matches.next(row + 1)) {
      double number = field.in(row);
      if (Cell.isNumber(number)) {
        count++;
        sum += number;
        min = LuaMath.min(min, number);
        max = LuaMath.max(max, number);
      }
    }
    return new Total(count, sum, min, max);
  }
}
