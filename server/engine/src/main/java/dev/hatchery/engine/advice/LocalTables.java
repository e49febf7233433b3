package dev.hatchery.engine.advice;

import dev.hatchery.lua.syntax.Variable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is known at one point of a function about the tables in its locals. */
final class LocalTables {
  /**
   * A change to the table in a variable.
   *
   * @param key the first name after the variable, if that is fixed
   */
  record Change(Variable variable, @Nullable String key, int line) {}

  /**
   * One variable's table. A line is 0 for what has not happened.
   *
   * @param plain whether it may be an ordinary table, and so no view
   * @param nested the keys under which an ordinary table was made with a table of its own
   * @param place the root and the keys that lead to a view; empty if they are not known
   * @param copied where a copy may have been stored
   * @param cut where a view was taken out of its place, on every path
   * @param stale where it may have come to be only the original of a stored copy
   * @param unread its changes that may have been made, and not read since
   */
  record Fact(
      boolean plain,
      Set<String> nested,
      List<Object> place,
      int copied,
      int cut,
      int stale,
      Set<Change> unread) {
    static final Fact UNKNOWN = view(List.of(), 0);

    static Fact table(Set<String> nested) {
      return new Fact(true, nested, List.of(), 0, 0, 0, Set.of());
    }

    static Fact view(List<Object> place, int cut) {
      return new Fact(false, Set.of(), place, 0, cut, 0, Set.of());
    }

    Fact copiedAt(int line) {
      return new Fact(plain, nested, place, line, cut, plain || cut > 0 ? line : stale, unread);
    }

    Fact cutAt(int line) {
      return new Fact(plain, nested, List.of(), copied, line, copied > 0 ? copied : stale, unread);
    }

    Fact withoutPlace() {
      return new Fact(plain, nested, List.of(), copied, cut, stale, unread);
    }

    Fact with(Change change) {
      return new Fact(plain, nested, place, copied, cut, stale, union(unread, Set.of(change)));
    }

    Fact or(Fact other) {
      return new Fact(
          plain || other.plain,
          union(nested, other.nested),
          place.equals(other.place) ? place : List.of(),
          Math.max(copied, other.copied),
          Math.min(cut, other.cut),
          Math.max(stale, other.stale),
          union(unread, other.unread));
    }

    private static <T> Set<T> union(Set<T> a, Set<T> b) {
      if (a.containsAll(b)) {
        return a;
      }
      Set<T> both = new HashSet<>(a);
      both.addAll(b);
      return both;
    }
  }

  final Map<Variable, Fact> facts = new HashMap<>();
  boolean reachable = true;

  static LocalTables unreachable() {
    LocalTables none = new LocalTables();
    none.reachable = false;
    return none;
  }

  LocalTables copy() {
    return unreachable().join(this);
  }

  /** Takes in another path that leads to the same point. */
  LocalTables join(LocalTables other) {
    if (other.reachable && !reachable) {
      reachable = true;
      facts.clear();
      facts.putAll(other.facts);
    } else if (other.reachable) {
      other.facts.keySet().forEach(variable -> facts.putIfAbsent(variable, Fact.UNKNOWN));
      facts.replaceAll(
          (variable, fact) -> fact.or(other.facts.getOrDefault(variable, Fact.UNKNOWN)));
    }
    return this;
  }

  /** Cuts loose the views at or under a place. */
  void cut(List<Object> place, int line) {
    facts.replaceAll((variable, fact) -> startsWith(fact.place, place) ? fact.cutAt(line) : fact);
  }

  /** Forgets where the views inside an array are, since its items have moved. */
  void shift(List<Object> array) {
    facts.replaceAll(
        (variable, fact) ->
            fact.place.size() > array.size() && startsWith(fact.place, array)
                ? fact.withoutPlace()
                : fact);
  }

  /** Forgets the places that were reached by way of a variable that has a new value. */
  void reassign(Variable changed) {
    facts.replaceAll(
        (variable, fact) -> mentions(fact.place, changed) ? fact.withoutPlace() : fact);
  }

  private static boolean mentions(Object part, Variable variable) {
    if (!(part instanceof List<?> parts)) {
      return part.equals(variable);
    }
    for (Object each : parts) {
      if (mentions(each, variable)) {
        return true;
      }
    }
    return false;
  }

  private static boolean startsWith(List<Object> place, List<Object> start) {
    return !start.isEmpty()
        && place.size() >= start.size()
        && place.subList(0, start.size()).equals(start);
  }
}
