package dev.hatchery.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Writes random systems in the style of games, from {@link EverydayGrammar}. Few of them fail. */
final class EverydayGenerator {
  private static final int MAX_EXPRESSION_DEPTH = 2;
  private static final int MAX_BLOCK_DEPTH = 2;

  private final Random random;

  /** The variables in scope. Each name starts with its kind. */
  private final List<String> scope = new ArrayList<>();

  private int names;
  private int blockDepth;

  EverydayGenerator(Random random) {
    this.random = random;
  }

  /** Takes the start of the function, which must declare {@code e} and {@code dt}. */
  String system(String start, String... variables) {
    scope.addAll(List.of(variables));
    StringBuilder body = new StringBuilder();
    for (int i = random.nextInt(4); i > 0; i--) {
      body.append(expand(choose('S', "local !"), 0)).append(";\n");
    }
    return EverydayGrammar.TOP_LEVEL
        + ("return " + start + ";\n")
        + body
        + block(2 + random.nextInt(6))
        + "end";
  }

  private String block(int statements) {
    int outer = scope.size();
    StringBuilder text = new StringBuilder(";\n");
    for (int i = 0; i < statements; i++) {
      // Variables are what makes one statement matter to another.
      String start = random.nextInt(4) == 0 && !scope.isEmpty() ? "@" : "";
      text.append(expand(choose('S', start), 0)).append(";\n");
    }
    for (String name : scope.subList(outer, scope.size())) {
      text.append(observe(name));
    }
    scope.subList(outer, scope.size()).clear();
    return text.toString();
  }

  /** Makes what a variable holds at the end of its block show in the world. */
  private static String observe(String name) {
    String number =
        switch (name.charAt(0)) {
          case 'n' -> name;
          case 'p', 'v', 'e' -> name + ".x";
          case 'i' -> name + ".n";
          case 's', 't', 'l', 'r' -> "#" + name;
          default -> "(" + name + " and 1 or 0)";
        };
    return "e.out = (e.out * 3 + " + number + ") % 1000;\n";
  }

  private String choose(char kind, String start) {
    List<String> templates =
        EverydayGrammar.TEMPLATES.get(kind).stream()
            .filter(template -> blockDepth < MAX_BLOCK_DEPTH || !template.contains("$B"))
            .filter(this::hasItsVariables)
            .toList();
    List<String> wanted = templates.stream().filter(text -> text.startsWith(start)).toList();
    return pick(wanted.isEmpty() ? templates : wanted);
  }

  private boolean hasItsVariables(String template) {
    for (int at = template.indexOf('@'); at >= 0; at = template.indexOf('@', at + 1)) {
      if (variables(template.charAt(at + 1)).isEmpty()) {
        return false;
      }
    }
    return true;
  }

  private List<String> variables(char kind) {
    return scope.stream().filter(name -> name.charAt(0) == kind).toList();
  }

  private String expression(char kind, int depth) {
    if (!variables(kind).isEmpty() && random.nextInt(3) == 0) {
      return pick(variables(kind));
    }
    String template = choose(kind, "");
    // Past the greatest depth, only what soon comes to an end.
    while (depth >= MAX_EXPRESSION_DEPTH && template.replaceAll("\\$[ekt]", "").contains("$")) {
      template = choose(kind, "");
    }
    return expand(template, depth + 1);
  }

  private String expand(String template, int depth) {
    StringBuilder text = new StringBuilder();
    List<String> declared = new ArrayList<>();
    int own = ++names;
    for (int i = 0; i < template.length(); i++) {
      char mark = template.charAt(i);
      char kind = i + 1 < template.length() ? template.charAt(i + 1) : ' ';
      if (mark == '$') {
        text.append(kind == 'B' ? innerBlock(template, declared) : expression(kind, depth));
        i++;
      } else if (mark == '@') {
        text.append(pick(variables(kind)));
        i++;
      } else if (mark == '!') {
        declared.add(kind + "_" + ++names);
        text.append(declared.get(declared.size() - 1));
        i++;
      } else {
        text.append(
            mark == '&' ? declared.get(declared.size() - 1) : mark == '?' ? "" + own : "" + mark);
      }
    }
    if (template.startsWith("local ")) {
      scope.addAll(template.contains("$B") ? declared.subList(0, 1) : declared);
    }
    return text.toString();
  }

  /** A block that sees the template's variables, but for a function that is still being made. */
  private String innerBlock(String template, List<String> declared) {
    int outer = scope.size();
    scope.addAll(declared.subList(template.startsWith("local ") ? 1 : 0, declared.size()));
    blockDepth++;
    String text = block(1 + random.nextInt(3));
    blockDepth--;
    scope.subList(outer, scope.size()).clear();
    return text;
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
