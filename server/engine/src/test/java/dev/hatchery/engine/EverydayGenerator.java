package dev.hatchery.engine;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes random systems in the style of games, from {@link EverydayGrammar}. Few of them fail. */
final class EverydayGenerator {
  private static final int MAX_EXPRESSION_DEPTH = 2;
  private static final int MAX_BLOCK_DEPTH = 2;
  private static final Pattern BLOCK = Pattern.compile("\\$[A-Z]");

  /** Faults show where a few things meet often, so each system leans to one of these. */
  private static final List<String> THEMES =
      List.of(
          ".",
          "[!@]i|bag|best|^if|^for !k",
          "[!@]p|pos|deep|aim|map|^if|^for !k|goto",
          "[!@][pv]|\\{x =|vec|lib.pick|^if|^for !k|goto",
          "[!@]l|list|grid|cells|^if|^for !k",
          "[!@][er]|world\\.",
          "[!@][fnab]|^if|^for !k|goto|while|repeat",
          "total|GAIN|tally|seen|kept|KINDS|pcall|[!@]f");

  private final Random random;
  private final Set<String> favoured = new HashSet<>();

  /** The variables in scope. Each name starts with its kind. */
  private final List<String> scope = new ArrayList<>();

  private int names;
  private int blockDepth;

  EverydayGenerator(Random random) {
    this.random = random;
    Pattern theme = Pattern.compile(pick(THEMES));
    double others = 0.04 + 0.3 * random.nextDouble() * random.nextDouble();
    // In a fixed order, since that of the map differs from process to process.
    new TreeMap<>(EverydayGrammar.TEMPLATES)
        .forEach(
            (kind, all) ->
                all.stream()
                    .filter(
                        text ->
                            random.nextDouble()
                                < (theme.matcher(text).find() ? 0.7 : kind == 'B' ? others : 0.3))
                    .forEach(favoured::add));
  }

  /** Takes the start of the function, which must declare {@code e} and {@code dt}. */
  String system(String start, String... variables) {
    scope.addAll(List.of(variables));
    StringBuilder body = new StringBuilder();
    char kind = pick(List.of('B', 'B', 'H', 'T'));
    for (int i = random.nextInt(4); i >= 0; i--) {
      body.append(expand(choose(kind, "local !", false), 0)).append(";\n");
    }
    return EverydayGrammar.TOP_LEVEL
        + ("return " + start + ";\n")
        + body
        + block(kind, 2 + random.nextInt(6))
        + scope.stream().map(EverydayGenerator::observe).collect(Collectors.joining())
        + "end";
  }

  private String block(char kind, int statements) {
    int outer = scope.size();
    StringBuilder text = new StringBuilder(";\n");
    for (int i = 0; i < statements; i++) {
      // Variables are what makes one statement matter to another.
      String start = random.nextInt(4) == 0 ? "@" : "";
      text.append(expand(choose(kind, start, false), 0)).append(";\n");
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
          case 'p', 'v', 'e', 'u' -> name + ".x";
          case 'i' -> name + ".n";
          case 's', 't', 'l', 'r' -> "#" + name;
          default -> "(" + name + " and 1 or 0)";
        };
    return "e.out = (e.out * 3 + " + number + ") % 1000;\n";
  }

  private String choose(char kind, String start, boolean freely) {
    List<String> templates =
        EverydayGrammar.TEMPLATES.get(kind).stream()
            .filter(template -> blockDepth < MAX_BLOCK_DEPTH || !BLOCK.matcher(template).find())
            .filter(this::hasItsVariables)
            .toList();
    List<String> wanted = templates.stream().filter(text -> text.startsWith(start)).toList();
    List<String> best = wanted.stream().filter(favoured::contains).toList();
    return pick(wanted.isEmpty() ? templates : best.isEmpty() || freely ? wanted : best);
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
    String template = choose(kind, "", depth > MAX_EXPRESSION_DEPTH);
    // Past the greatest depth, only what soon comes to an end.
    while (depth >= MAX_EXPRESSION_DEPTH && template.replaceAll("\\$[ekt]", "").contains("$")) {
      template = choose(kind, "", true);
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
        text.append(
            Character.isUpperCase(kind)
                ? innerBlock(kind, template, declared)
                : expression(kind, depth));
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
  private String innerBlock(char kind, String template, List<String> declared) {
    int outer = scope.size();
    scope.addAll(declared.subList(template.startsWith("local ") ? 1 : 0, declared.size()));
    blockDepth++;
    String text = block(kind, 1 + random.nextInt(3));
    blockDepth--;
    scope.subList(outer, scope.size()).clear();
    return text;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
