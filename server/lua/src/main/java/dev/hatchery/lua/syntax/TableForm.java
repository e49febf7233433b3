package dev.hatchery.lua.syntax;

import dev.hatchery.lua.cost.Costs;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The ways of evaluating a table constructor. They differ in cost, so every tier must agree. */
public enum TableForm {
  /** Many literals, which are read from the tree and not compiled. */
  DATA,

  /** List items alone, or nothing. */
  LIST,

  /** Distinct names alone. */
  NAMES,

  MIXED;

  /** Takes time in proportion to the literals that the constructor starts with. */
  public static TableForm of(Expr.Table table) {
    if (literalFields(table) > Costs.DATA_FIELDS) {
      return DATA;
    }
    if (table.fields().stream().allMatch(field -> field.key() == null)) {
      return LIST;
    }
    return names(table).size() == table.fields().size() ? NAMES : MIXED;
  }

  /** The distinct names among its keys, in order. */
  public static List<String> names(Expr.Table table) {
    Set<String> names = new LinkedHashSet<>();
    for (Expr.Field field : table.fields()) {
      if (field.key() instanceof Expr.Str key) {
        names.add(key.value());
      }
    }
    return List.copyOf(names);
  }

  /** How many fields it has, nested ones too, or -1 if any is computed. */
  private static int literalFields(Expr.Table table) {
    int total = 0;
    for (Expr.Field field : table.fields()) {
      Expr key = field.key();
      int inKey = key == null ? 0 : literalsIn(key);
      int inValue = inKey < 0 ? -1 : literalsIn(field.value());
      if (inValue < 0) {
        return -1;
      }
      total += 1 + inKey + inValue;
    }
    return total;
  }

  private static int literalsIn(Expr expr) {
    if (expr instanceof Expr.Table nested) {
      return literalFields(nested);
    }
    boolean literal =
        expr instanceof Expr.Num
            || expr instanceof Expr.Str
            || expr instanceof Expr.Bool
            || expr instanceof Expr.Nil;
    return literal ? 0 : -1;
  }
}
