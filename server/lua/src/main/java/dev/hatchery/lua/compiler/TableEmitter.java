package dev.hatchery.lua.compiler;

import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.operation.TableBuilder;
import dev.hatchery.lua.runtime.FieldSite;
import dev.hatchery.lua.runtime.Indexing;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.runtime.LuaTable;
import dev.hatchery.lua.runtime.Meter;
import dev.hatchery.lua.runtime.TableLayout;
import dev.hatchery.lua.syntax.Expr;
import dev.hatchery.lua.syntax.TableForm;
import java.util.List;

/** Emits reads and writes of fields and globals, and table constructors. */
final class TableEmitter {
  private final ExpressionEmitter emit;

  TableEmitter(ExpressionEmitter emit) {
    this.emit = emit;
  }

  void get(Expr place) {
    String name = Trees.fieldName(place);
    boolean numbered = pushPlace(place);
    atPlace(place);
    if (name != null) {
      access(name, "get");
    } else {
      emit.code.callWithState(Indexing.class, numbered ? "getNumbered" : "get");
    }
  }

  /** Reads a place that has a constant name. */
  void getUnboxed(Expr place) {
    pushPlace(place);
    atPlace(place);
    access(Trees.nameOf(place), "getUnboxed");
  }

  void set(Expr place, Expr value) {
    String name = Trees.fieldName(place);
    boolean numbered = pushPlace(place);
    boolean unboxed = name != null && emit.isUnboxed(value) && !(value instanceof Expr.Num);
    if (unboxed) {
      emit.unboxed(value);
    } else {
      emit.value(value);
    }
    atPlace(place);
    if (name != null) {
      access(name, unboxed ? "setUnboxed" : "set");
    } else {
      emit.code.callWithState(Indexing.class, numbered ? "setNumbered" : "set");
    }
  }

  /** Calls a method of {@link FieldSite}, with a new site. */
  void access(String name, String method) {
    emit.code.constant(new FieldSite(name), FieldSite.class);
    emit.code.callWithState(FieldSite.class, method);
  }

  void construct(Expr.Table table) {
    List<Expr> values = table.fields().stream().map(Expr.Field::value).toList();
    TableForm form = emit.unit.body().formOf(table);
    if (form == TableForm.DATA) {
      emit.code.constant(table, Expr.Table.class);
      finish(table, TableBuilder.class, "fromLiterals");
    } else if (form == TableForm.LIST) {
      emit.array(values);
      finish(table, LuaTable.class, "ofElements");
    } else if (form == TableForm.NAMES) {
      emit.code.constant(new TableLayout(TableForm.names(table)), TableLayout.class);
      emit.code.array(values.size(), i -> emit.value(values.get(i)));
      finish(table, TableLayout.class, "newTable");
    } else {
      startBuilder(table);
      for (int i = 0; i < values.size(); i++) {
        addField(table.fields().get(i), i == values.size() - 1 && Trees.endsInMultiple(table));
      }
      emit.code.call(TableBuilder.class, "build");
    }
  }

  /** Gives back the bytes of a table just made; see {@link Analysis#holdsFreeTable}. */
  void refund(Expr.Table table, boolean firstSegment) {
    int fields = table.fields().size();
    int slots = TableForm.names(table).size() == fields ? fields : listItems(table);
    emit.code.state();
    emit.code.visitLdcInsn((long) -(Costs.TABLE_BYTES + slots * Costs.SLOT_BYTES));
    if (firstSegment) {
      emit.code.call(Meter.class, "allocate");
    } else {
      emit.code.call(Segment.class, "refund");
    }
  }

  void startBuilder(Expr.Table table) {
    emit.code.push(listItems(table) - (Trees.endsInMultiple(table) ? 1 : 0));
    finish(table, TableBuilder.class, "start");
  }

  /** Takes a builder, and leaves it. */
  void addField(Expr.Field field, boolean open) {
    if (open) {
      emit.results(field.value());
      emit.code.call(TableBuilder.class, "addAll");
    } else if (field.key() == null) {
      emit.value(field.value());
      emit.code.call(TableBuilder.class, "add");
    } else {
      emit.value(field.key());
      emit.value(field.value());
      emit.sites.at(field.key().line());
      emit.code.call(TableBuilder.class, "put");
    }
  }

  /** Pushes the table and any computed key, and says whether that key is unboxed. */
  private boolean pushPlace(Expr place) {
    if (!(place instanceof Expr.Index index)) {
      emit.code.callWithState(LuaState.class, "globals");
      return false;
    }
    emit.value(index.target());
    boolean numbered = emit.isUnboxed(index.key());
    if (numbered) {
      emit.unboxed(index.key());
    } else if (Trees.fieldName(place) == null) {
      emit.value(index.key());
    }
    return numbered;
  }

  private void atPlace(Expr place) {
    emit.sites.at(
        place.line(), place instanceof Expr.Index index ? List.of(index.target()) : List.of());
  }

  private void finish(Expr.Table table, Class<?> owner, String method) {
    emit.sites.at(table.line());
    emit.code.callWithState(owner, method);
  }

  private static int listItems(Expr.Table table) {
    return (int) table.fields().stream().filter(field -> field.key() == null).count();
  }
}
