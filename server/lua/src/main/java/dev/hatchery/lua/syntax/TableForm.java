package dev.hatchery.lua.syntax;

import dev.hatchery.lua.cost.Costs;
import java.util.IdentityHashMap;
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

  /** Takes time in proportion to its fields, nested ones too. */
  public static TableForm of(Expr.Table table) {
    return of(table, new IdentityHashMap<>());
  }

  /** The same, with a record of the constructors counted so far, so that none is counted twice. */
  public static TableForm of(Expr.Table table, IdentityHashMap<Expr.Table, Integer> counted) {
    if (isData(table, counted)) {
      return DATA;
    }
    if (table.fields().stream().allMatch(field -> field.key() == null)) {
      return LIST;
    }
    return names(table).size() == table.fields().size() ? NAMES : MIXED;
  }

  /** Whether it is {@link #DATA}, which takes constant time once it has been counted. */
  public static boolean isData(Expr.Table table, IdentityHashMap<Expr.Table, Integer> counted) {
    return literalFields(table, counted) > Costs.DATA_FIELDS;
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
  private static int literalFields(Expr.Table table, IdentityHashMap<Expr.Table, Integer> counted) {
    Integer known = counted.get(table);
    if (known != null) {
      return known;
    }
    int total = table.fields().size();
    for (Expr child : TreeWalk.children(table)) {
      int inner =
          child instanceof Expr.Table nested
              ? literalFields(nested, counted)
              : child.isLiteral() ? 0 : -1;
      if (inner < 0) {
        total = -1;
        break;
      }
      total += inner;
    }
    counted.put(table, total);
    return total;
  }
}
