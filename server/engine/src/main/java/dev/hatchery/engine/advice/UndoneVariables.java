package dev.hatchery.engine.advice;

import dev.hatchery.engine.error.Wording;
import dev.hatchery.lua.syntax.Expr;
import dev.hatchery.lua.syntax.Stat;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Words a script's one warning about variables whose changes are undone, and knows its scratch. */
public final class UndoneVariables {
  private static final Pattern MARK = Pattern.compile("---@scratch[ \\t]([^\\r\\n]*)");
  private static final Pattern NAME = Pattern.compile("\\*|[\\w.]+");
  private static final String ALL = "*";
  private static final int MAX_LISTED = 8;
  private static final int MAX_NAME_PARTS = 8;
  private static final int MAX_SEARCHED_PARTS = 16;

  private final Set<String> scratch = new HashSet<>();

  /** The first place in a function that changes a variable of an outer one, by its dotted name. */
  private final Map<String, String> places = new HashMap<>();

  UndoneVariables() {}

  /** Reads the marks in a source. A module may not speak for all of a system's variables. */
  void addMarks(String source, boolean module) {
    MARK.matcher(source)
        .results()
        .flatMap(mark -> NAME.matcher(mark.group(1).split("--", 2)[0]).results())
        .map(MatchResult::group)
        .filter(name -> !module || !name.equals(ALL))
        .forEach(scratch::add);
  }

  void addChanges(Outline outline, Meanings meanings) {
    for (Stat stat : outline.statements()) {
      if (stat instanceof Stat.Assign assign) {
        assign.targets().forEach(target -> addChange(outline, target));
      } else if (stat instanceof Stat.CompoundAssign assign) {
        addChange(outline, assign.target());
      }
    }
    for (Expr expr : outline.calls()) {
      if (expr instanceof Expr.Call call && !call.arguments().isEmpty()) {
        String function = meanings.of(call.callee());
        if (LostWrites.CHANGERS.contains(function)) {
          addChange(outline, call.arguments().get(0));
        }
      }
    }
  }

  private void addChange(Outline outline, Expr target) {
    Deque<String> parts = new ArrayDeque<>();
    for (Expr part = target; part instanceof Expr.Index index; part = index.target()) {
      String key = Outline.text(index.key());
      if (key == null) {
        parts.clear();
      } else if (parts.size() < MAX_NAME_PARTS) {
        parts.push(key);
      }
    }
    Expr root = Outline.root(target);
    if (root instanceof Expr.Global global) {
      parts.push(global.name());
    } else if (root instanceof Expr.Name name
        && outline.function().upvalues().contains(name.variable())) {
      parts.push(name.variable().name());
    } else {
      return;
    }
    String place = outline.place(target.line());
    places.putIfAbsent(String.join(".", parts), place);
    // A module's table has another name in the script that requires it.
    parts.pop();
    places.putIfAbsent("." + String.join(".", parts), place);
  }

  /** Whether a mark names the variable, or any part of its dotted name. */
  public boolean isScratch(String variable) {
    // Every run asks this, so its time must not follow the number of marks.
    List<String> parts = List.of(variable.split("\\.", MAX_SEARCHED_PARTS));
    for (int from = 0; from < parts.size(); from++) {
      for (int to = from + 1; to <= parts.size(); to++) {
        if (scratch.contains(String.join(".", parts.subList(from, to)))) {
          return true;
        }
      }
    }
    return scratch.contains(ALL);
  }

  public String warning(String system, List<String> variables) {
    String listed =
        variables.stream().limit(MAX_LISTED).map(this::locate).collect(Collectors.joining(", "));
    return "system '"
        + system
        + "' changed "
        + listed
        + (variables.size() > MAX_LISTED ? " and " + (variables.size() - MAX_LISTED) + " more" : "")
        + (variables.size() == 1 ? ", which is" : ", which are")
        + " undone when each run ends; keep lasting state in an entity or in world.res, or mark scratch state with the comment '---@scratch name'";
  }

  private String locate(String variable) {
    int dot = variable.indexOf('.');
    String place = places.get(variable);
    if (place == null && dot > 0) {
      place = places.getOrDefault(variable.substring(dot), places.get(variable.substring(0, dot)));
    }
    return Wording.quote(variable) + (place == null ? "" : " (" + place + ")");
  }
}
