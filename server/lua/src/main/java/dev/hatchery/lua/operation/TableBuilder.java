package dev.hatchery.lua.operation;

import dev.hatchery.lua.runtime.Indexing;
import dev.hatchery.lua.runtime.LuaFunction;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.runtime.LuaTable;
import dev.hatchery.lua.runtime.Varargs;
import dev.hatchery.lua.syntax.Expr;
import org.jspecify.annotations.Nullable;

/** Evaluates a table constructor that is not just a list, or just names. */
public final class TableBuilder {
  private final LuaState state;
  private final LuaTable table;
  private @Nullable Object[] elements;
  private int count;

  private TableBuilder(int items, LuaState state) {
    this.state = state;
    table = new LuaTable(state);
    elements = items == 0 ? LuaFunction.NONE : new Object[items];
  }

  /** Starts a table with so many list items, not counting any for {@link #addAll}. */
  public static TableBuilder start(int items, LuaState state) {
    state.allocateValues(items);
    return new TableBuilder(items, state);
  }

  /** Evaluates a constructor that holds only literals and other such constructors. */
  public static LuaTable fromLiterals(Expr.Table constructor, LuaState state) {
    int items = 0;
    for (Expr.Field field : constructor.fields()) {
      items += field.key() == null ? 1 : 0;
    }
    TableBuilder builder = start(items, state);
    for (Expr.Field field : constructor.fields()) {
      if (field.key() == null) {
        builder.add(literal(field.value(), state));
      } else {
        builder.put(literal(field.key(), state), literal(field.value(), state));
      }
    }
    return builder.build();
  }

  public TableBuilder put(@Nullable Object key, @Nullable Object value) {
    table.set(Indexing.checkKey(key), value);
    return this;
  }

  public TableBuilder add(@Nullable Object value) {
    elements[count++] = value;
    return this;
  }

  public TableBuilder addAll(@Nullable Object results) {
    elements = Varargs.join(elements, results, state);
    return this;
  }

  public LuaTable build() {
    return table.withListItems(elements);
  }

  private static @Nullable Object literal(Expr expr, LuaState state) {
    if (expr instanceof Expr.Num number) {
      return number.value();
    } else if (expr instanceof Expr.Str string) {
      return string.value();
    } else if (expr instanceof Expr.Bool flag) {
      return flag.value();
    }
    return expr instanceof Expr.Table nested ? fromLiterals(nested, state) : null;
  }
}
