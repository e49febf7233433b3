package dev.hatchery.engine.advice;

import dev.hatchery.engine.code.ScriptCompiler;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.error.Wording;
import dev.hatchery.engine.model.Filter;
import dev.hatchery.engine.model.Near;
import dev.hatchery.engine.model.ViewDef;
import dev.hatchery.lua.Lua;
import dev.hatchery.lua.error.OmittedGlobals;
import dev.hatchery.lua.syntax.Expr;
import dev.hatchery.lua.syntax.FunctionNode;
import dev.hatchery.lua.syntax.TreeWalk;
import dev.hatchery.lua.syntax.Variable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Warns of the names in a {@code where} that have no value there. */
public final class WhereAdvice {
  private static final int MAX_WARNINGS = 8;

  /** The globals of the standard libraries, but for {@code require}. */
  private static final Set<String> GLOBALS =
      Lua.globalNames().stream()
          .filter(name -> !name.equals("require"))
          .collect(Collectors.toSet());

  private WhereAdvice() {}

  /** Of an expression that is no part of a view. */
  public static List<String> of(@Nullable String where) {
    return warnings(where, null, false).toList();
  }

  /** Of a subscription's own filters. */
  public static List<String> of(Filter filter, @Nullable Near near) {
    String around = near instanceof Near.Around anchors ? anchors.filter().where() : null;
    return Stream.of(filter.where(), around)
        .flatMap(where -> warnings(where, null, false))
        .distinct()
        .toList();
  }

  public static List<String> of(ViewDef view) {
    Filter viewer = view.viewer();
    return Stream.concat(
            view.wheresOfViewer().stream()
                .flatMap(where -> warnings(where, view.name(), viewer != null)),
            warnings(viewer == null ? null : viewer.where(), view.name(), false))
        .distinct()
        .toList();
  }

  private static Stream<String> warnings(
      @Nullable String where, @Nullable String view, boolean seesViewer) {
    if (where == null || where.isBlank()) {
      return Stream.empty();
    }
    String start = view == null ? "" : "view '" + view + "', ";
    FunctionNode tree;
    try {
      tree = ScriptCompiler.where(where, () -> {}).tree();
    } catch (HatcheryException malformed) {
      // A world takes the views of an export as they are.
      return Stream.of(start + malformed.problem().detail());
    }
    // The first is the entity; only a view gives the others.
    List<Variable> parameters = new ArrayList<>();
    Map<String, Integer> lines = new LinkedHashMap<>();
    TreeWalk.expressions(
        tree,
        expr -> {
          if (expr instanceof Expr.Closure whole && parameters.isEmpty()) {
            parameters.addAll(whole.function().parameters());
          } else if (expr instanceof Expr.Global global
              && !GLOBALS.contains(global.name())
              && !(seesViewer && global.name().equals("viewer"))) {
            lines.putIfAbsent(explain(global.name()), expr.line());
          } else if (view == null
              && expr instanceof Expr.Name name
              && parameters.indexOf(name.variable()) > 0) {
            lines.putIfAbsent(
                Wording.quote(name.variable().name())
                    + " is nil here, since only a view has one; write the value itself",
                expr.line());
          }
          return lines.size() < MAX_WARNINGS;
        });
    return lines.entrySet().stream()
        .limit(MAX_WARNINGS)
        .map(named -> start + "where:" + named.getValue() + ": " + named.getKey());
  }

  private static String explain(String name) {
    if (OmittedGlobals.contains(name)) {
      return OmittedGlobals.explain(name);
    }
    if (name.equals("viewer")) {
      return "'viewer' has no value here; only the other 'where' expressions of a view with a 'viewer' see it";
    }
    String quoted = Wording.quote(name);
    return name.equals("world") || name.equals("require")
        ? "a 'where' cannot use "
            + quoted
            + ", since it sees only the entity; have a system put the answer in a field or a tag"
        : quoted
            + " is nil, since a 'where' has no such variable; write "
            + Wording.quote("e." + name)
            + " for a field, or put text in quotes";
  }
}
