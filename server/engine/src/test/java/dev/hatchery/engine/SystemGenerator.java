package dev.hatchery.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writes random systems of the kind that the kernel tier takes, with the surprises that it must
 * survive.
 */
final class SystemGenerator {
  private static final List<String> FIELDS =
      List.of("e.x", "e.y", "e.x", "e.y", "e.n", "e.pos.x", "e.pos.y", "e.body.mass", "e.level");
  private static final String PRELUDE =
      """
      local config = require('config')
      local scale, floor = 3, math.floor
      local function lerp(a, b, t) return a + (b - a) * t end
      local function limit(v, top) if v > top then return top, true elseif v < -top then return -top, true end return v end
      local function nudge(thing, by) thing.y = thing.y + by end
      local calls = 0
      local function count() calls = calls + 1 end
      """;

  /** A class, for the top level. */
  static final String VECTORS =
      """
      local Base = {scale = 3}
      function Base:sum() return self.x + self.y end
      local V = setmetatable({}, {__index = Base})
      V.__index = V
      local function vec(x, y) return setmetatable({x = x, y = y}, V) end
      function V:new(x, y) return setmetatable({y = y, x = x}, self) end
      function V.__add(a, b) return vec(a.x + b.x, a.y + b.y) end
      function V.__sub(a, b) return V:new(a.x - b.x, a.y - b.y) end
      function V.__mul(a, k) return vec(a.x * k, a.y * k) end
      function V.__div(k, a) return vec(k / a.x, k / a.y) end
      function V.__unm(a) return vec(-a.x, -a.y) end
      function V:length() return math.sqrt(self.x ^ 2 + self.y ^ 2) end
      function V:parts() return self.x, self.y end
      function V:unit()
        local length = self:length()
        if length == 0 then return V:new(0, 0) end
        return self * (1 / length)
      end
      local DOWN = vec(0, -9)
      """;

  private final Random random;
  private final List<String> locals = new ArrayList<>();
  private int names;
  private boolean hasEffects = true;

  SystemGenerator(Random random) {
    this.random = random;
  }

  String system() {
    return PRELUDE + "return function(e, dt)\n" + block(0, 1 + random.nextInt(5)) + "end";
  }

  /** A system over two entities, each of whose uses may be of either. It has no effects. */
  String pairSystem() {
    hasEffects = false;
    String body =
        Pattern.compile("\\be\\b")
            .matcher(block(0, 1 + random.nextInt(4)))
            .replaceAll(use -> random.nextBoolean() ? "a" : "b");
    return PRELUDE + "return function(a, b, dt)\n" + body + "end";
  }

  /** A system that starts with vectors, and goes on with what it got of them. It has no effects. */
  String vectorSystem() {
    hasEffects = false;
    String start =
        pick(List.of(
                "e.x, e.y = %s:parts()",
                "local p = %s e.pos.x, e.y = p.y, p.x + e.pos.x",
                "if " + condition(1) + " then e.x = %s:length() end"))
            .replace("%s", vector(3));
    return PRELUDE
        + VECTORS
        + "return function(e, dt)\n"
        + start
        + "\n"
        + declare(ofVector(2))
        + "\n"
        + block(0, random.nextInt(2))
        + "end";
  }

  private String vector(int depth) {
    return switch (random.nextInt(depth == 0 ? 3 : 9)) {
      case 0 -> "DOWN";
      case 1 -> "vec(e.x, e.y)";
      case 2 -> "vec(" + smoothNumber(2) + ", " + number(3) + ")";
      case 3 -> "V:new(" + ofVector(depth) + ", " + ofVector(depth) + ")";
      case 4 -> "(" + vector(depth - 1) + " + " + vector(depth - 1) + ")";
      case 5 -> "(" + vector(depth - 1) + " - " + vector(depth - 1) + ")";
      case 6 -> "(" + vector(depth - 1) + " * " + ofVector(depth) + ")";
      case 7 -> "(- " + vector(depth - 1) + ")";
      default -> vector(depth - 1) + ":unit()";
    };
  }

  private String ofVector(int depth) {
    return vector(depth - 1)
        + pick(List.of(".x", ".scale", ":sum()", ":length()", ".y * math.random()"));
  }

  /** A system that vector instructions can run, but for branches that few entities take. */
  String smoothSystem() {
    return PRELUDE
        + "return function(e, dt)\n"
        + Stream.generate(this::smoothStatement)
            .limit(1 + random.nextInt(5))
            .collect(Collectors.joining("\n"))
        + "\nend";
  }

  private String smoothStatement() {
    String assignment = pick(FIELDS.subList(0, 7)) + " = " + smoothNumber(0);
    String rare =
        pick(
            List.of(
                "e.pos.x > 2280",
                "e.id <= 9",
                "e.id % 97 == world.tick",
                "e.y < 0.02",
                "not (e.pos.y >= -760)"));
    return switch (random.nextInt(10)) {
      case 5 -> "if " + chance() + " then " + assignment + " end";
      case 6 ->
          "if "
              + chance()
              + " then "
              + assignment
              + " else "
              + pick(List.of("e.x -= math.random()", "nudge(e, dt)", "e.on = true", "return"))
              + " end";
      case 0, 1 -> "if " + rare + " then " + assignment + " end";
      case 2 -> "if " + rare + " then " + effect() + " end";
      case 3 ->
          "if "
              + smoothNumber(1)
              + pick(List.of(" < ", " >= ", " == ", " ~= "))
              + smoothNumber(1)
              + " then "
              + assignment
              + " end";
      case 4 ->
          pick(
              List.of(
                  "e.x, e.y = e.y, e.x",
                  "e.on = e.pos.x > 2280",
                  "e.level = e.id % 256",
                  "for i = 1, 3 do e.x += i end"));
      default -> assignment;
    };
  }

  /** A condition that no guess gets right. */
  private String chance() {
    return pick(
        List.of(
            "math.random() < 0.5",
            "math.random() >= e.y / 5",
            "math.random(3) == 2",
            "math.random(0, 6) <= e.n",
            "math.random(4) ~= 1 and math.random() > world.res.wind",
            "math.random() * 1e308 > -1e308"));
  }

  private String smoothNumber(int depth) {
    return switch (random.nextInt(depth > 2 ? 3 : 8)) {
      case 4 ->
          pick(List.of(
                  "math.min(%s, %s)",
                  "math.max(%s, %s)",
                  "math.clamp(%s, -9, %s)",
                  "math.min(1 / math.max(0 * %s, -0 * %s), 5)",
                  "(math.random() * %s + math.random(-2, 3) * %s)",
                  "(" + chance() + " and %s or %s)"))
              .formatted(smoothNumber(depth + 1), smoothNumber(depth + 1));
      case 0, 1 -> pick(FIELDS.subList(0, 7));
      case 2 ->
          pick(
              List.of(
                  "dt",
                  "scale",
                  "world.res.wind",
                  "world.tick",
                  "e.id",
                  "(e.n or 2)",
                  "0",
                  "-1.5",
                  "1e308"));
      case 3 ->
          pick(List.of(
                  "math.abs(%s)",
                  "floor(%s)", "math.ceil(%s)", "math.sqrt(math.abs(%s))", "(- %s)", "(%s) ^ 2"))
              .formatted(smoothNumber(depth + 1));
      default ->
          "("
              + smoothNumber(depth + 1)
              + pick(List.of(" + ", " - ", " * ", " + ", " * ", " / ", " % ", " // "))
              + smoothNumber(depth + 1)
              + ")";
    };
  }

  private String block(int depth, int length) {
    int visible = locals.size();
    String body =
        IntStream.range(0, length)
            .mapToObj(i -> statement(depth) + "\n")
            .collect(Collectors.joining());
    locals.subList(visible, locals.size()).clear();
    return body;
  }

  private String statement(int depth) {
    return switch (random.nextInt(depth > 1 ? 8 : hasEffects ? 16 : 13)) {
      case 0, 1, 2 -> pick(FIELDS.subList(0, 8)) + " = " + number(0);
      case 3 -> pick(FIELDS.subList(0, 8)) + pick(List.of(" += ", " -= ", " *= ")) + number(1);
      case 4 -> declare(number(0));
      case 5 -> locals.isEmpty() ? "nudge(e, dt)" : pick(locals) + " = " + number(1);
      case 6 ->
          pick(
              List.of(
                  "e.on = " + condition(1),
                  "e.x, e.y = e.y, e.x",
                  "assert(e.n ~= 6, 'six')",
                  "e.level = floor(" + number(2) + ") % 256",
                  "e.seen = (e.seen or 0) + 1"));
      case 7 -> "do local p = e.pos p.x, e.on = limit(p.y + " + number(2) + ", 20) end";
      case 8, 9 ->
          "if "
              + condition(0)
              + " then\n"
              + block(depth + 1, 2)
              + (random.nextBoolean() ? "elseif " + condition(1) + " then\n" : "else\n")
              + block(depth + 1, 1)
              + "end";
      case 10 ->
          "for i = 1, e.id % 4 do\ne.x += i\n"
              + block(depth + 1, 1)
              + "if "
              + condition(1)
              + " then break end end";
      case 11 -> loop(depth);
      case 12 -> "if " + condition(1) + " then return end";
      default ->
          "if e.id % " + (2 + random.nextInt(40)) + " == world.tick then " + effect() + " end";
    };
  }

  private String loop(int depth) {
    String name = "k" + names++;
    return pick(List.of(
            "local %1$s = 0 while %1$s < 3 do %1$s += 1\n%2$s end",
            "local %1$s = 0 repeat %1$s += 1\n%2$s until %1$s > e.id %% 3",
            "for %1$s = 3, 1, -1 do if %1$s == 2 then goto skip%1$s end do\n%2$s end ::skip%1$s:: end"))
        .formatted(name, block(depth + 1, 1));
  }

  private String effect() {
    return pick(
        List.of(
            "world.del(e)",
            "world.tag(e, 'marked')",
            "world.unt(e, 'm')",
            "world.emit('ping', {from = e})",
            "print(e.id, e.x)",
            "world.ent('m', {x = e.x, y = 1, n = 1})",
            "e.name = 'hit'",
            "e.n = nil",
            "world.res.hits += 1",
            "world.res.wind += 1",
            "world.tag(e.id + 1, 'marked')",
            "world.del(e.id + 1)",
            "print() count()",
            "print() scale = scale + 1",
            "print() world.get(e.id - 1).x = 5",
            "error('stop')"));
  }

  private String declare(String value) {
    locals.add("v" + names++);
    return "local " + locals.get(locals.size() - 1) + " = " + value;
  }

  private String number(int depth) {
    return switch (random.nextInt(depth > 2 ? 4 : 10)) {
      case 0, 1 -> pick(FIELDS);
      case 2 ->
          pick(
              List.of(
                  "dt",
                  "scale",
                  "config.speed",
                  "world.res.wind",
                  "world.res.map.size",
                  "world.tick",
                  "e.id",
                  "(e.rare or 2)",
                  "0",
                  "-1.5",
                  "7"));
      case 3 -> locals.isEmpty() ? "math.random()" : pick(locals);
      case 4, 5, 6 ->
          "("
              + number(depth + 1)
              + pick(List.of(" + ", " - ", " * ", " + ", " - ", " / ", " % ", " // "))
              + number(depth + 1)
              + ")";
      case 7 ->
          pick(
                  List.of(
                      "math.abs",
                      "floor",
                      "math.sin",
                      "math.round",
                      "math.sign",
                      "- ",
                      "config.half"))
              + "("
              + number(depth + 1)
              + ")";
      case 8 ->
          pick(List.of(
                  "math.min(%s, %s)",
                  "math.max(%s, 1, %s)",
                  "math.clamp(%s, -9, %s)",
                  "lerp(%s, %s, 0.25)",
                  "(math.normal(%s) * math.exponential() + math.poisson(%s %% 20))",
                  "(limit(%s, 50) + %s ^ 2)",
                  "(math.random(6) + %s * math.random(-2, %s))"))
              .formatted(number(depth + 1), number(depth + 1));
      default ->
          "("
              + condition(depth + 1)
              + " and "
              + number(depth + 1)
              + " or "
              + number(depth + 1)
              + ")";
    };
  }

  private String condition(int depth) {
    return switch (random.nextInt(depth > 1 ? 3 : 5)) {
      case 0, 1 ->
          number(depth + 1)
              + pick(List.of(" < ", " <= ", " > ", " >= ", " == ", " ~= "))
              + number(depth + 1);
      case 2 ->
          pick(
              List.of(
                  "e.on",
                  "e.rare",
                  "e.rare == nil",
                  "e.on ~= false",
                  "e.x == e.rare",
                  "world.res.missing"));
      case 3 -> "not (" + condition(depth + 1) + ")";
      default ->
          "("
              + condition(depth + 1)
              + (random.nextBoolean() ? " and " : " or ")
              + condition(depth + 1)
              + ")";
    };
  }

  private <T> T pick(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }
}
