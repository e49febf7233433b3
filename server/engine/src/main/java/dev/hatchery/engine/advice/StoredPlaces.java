package dev.hatchery.engine.advice;

import dev.hatchery.lua.syntax.Expr;
import dev.hatchery.lua.syntax.Variable;
import java.util.List;
import java.util.stream.Stream;

/** Names places in stored values by how the source reaches them, so that two can be compared. */
final class StoredPlaces {
  private static final int MAX_DEPTH = 8;

  /** Every assignment searches the places of all locals, and keys may hold places in turn. */
  private static final int MAX_PARTS = 32;

  private StoredPlaces() {}

  /** A root and keys; empty if the expression is too involved to be recognised again. */
  static List<Object> of(Expr expr, LocalTables known) {
    return of(expr, known, 0);
  }

  /** The place under a key of another. */
  static List<Object> under(List<Object> place, List<Object> key) {
    return place.isEmpty() || key.isEmpty() || parts(place) + parts(key) > MAX_PARTS
        ? List.of()
        : Stream.concat(place.stream(), Stream.of(key)).toList();
  }

  /** The place of an array's last item. */
  static List<Object> last(List<Object> array) {
    return under(array, length(array));
  }

  private static List<Object> length(List<Object> array) {
    return array.isEmpty() ? List.of() : List.of("#", array);
  }

  private static int parts(Object part) {
    return part instanceof List<?> list ? list.stream().mapToInt(StoredPlaces::parts).sum() : 1;
  }

  /** An expression as a key; empty if its value may change unseen. */
  static List<Object> key(Expr expr, LocalTables known) {
    return key(expr, known, 0);
  }

  private static List<Object> key(Expr expr, LocalTables known, int depth) {
    if (depth > MAX_DEPTH) {
      return List.of();
    } else if (expr instanceof Expr.Str string) {
      return List.of(string.value());
    } else if (expr instanceof Expr.Num number) {
      return List.of(number.value());
    } else if (expr instanceof Expr.Name name) {
      return isSteady(name.variable()) ? List.of(name.variable()) : List.of();
    } else if (expr instanceof Expr.Length length) {
      return length(of(length.operand(), known, depth + 1));
    } else if (expr instanceof Expr.Binary binary) {
      List<Object> left = key(binary.left(), known, depth + 1);
      List<Object> right = key(binary.right(), known, depth + 1);
      return left.isEmpty() || right.isEmpty() ? List.of() : List.of(binary.op(), left, right);
    }
    return List.of();
  }

  private static List<Object> of(Expr expr, LocalTables known, int depth) {
    if (expr instanceof Expr.Name name && isSteady(name.variable())) {
      List<Object> place =
          known.facts.getOrDefault(name.variable(), LocalTables.Fact.UNKNOWN).place();
      return place.isEmpty() ? List.of(name.variable()) : place;
    } else if (expr instanceof Expr.Index index && depth < MAX_DEPTH) {
      return under(of(index.target(), known, depth + 1), key(index.key(), known, depth + 1));
    }
    return expr instanceof Expr.Global global ? List.of(global.name()) : List.of();
  }

  /** Whether no other function can assign to it. */
  private static boolean isSteady(Variable variable) {
    return !variable.captured() || !variable.reassigned();
  }
}
