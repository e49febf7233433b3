package dev.hatchery.lua;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes random programs that end, avoid what Lua leaves unspecified, and return a log of what they
 * saw. Templates mark holes with {@code $} and a letter: the types below, or {@code b} for a block.
 * Now and then a hole gets the wrong type, so that messages and their lines are compared too.
 */
public final class ProgramGenerator {
  private static final Pattern HOLE = Pattern.compile("\\$(\\w)");
  private static final int MAX_VARIABLES = 45;

  /** Numbers, strings, conditions, lists, maps, objects and functions. */
  private static final String TYPES = "nsclmof";

  private static final String PRELUDE =
      """
      local out, fuel = {}, 400
      local function show(v)
        if type(v) == "number" then return v ~= v and "nan" or ("%.17g"):format(v) end
        if type(v) == "function" then return "function" end
        return type(v) == "table" and "table " .. tostring(rawget(v, "v") and show(v.v)) or tostring(v)
      end
      local function log(...)
        for i = 1, select("#", ...) do out[#out + 1] = show((select(i, ...))) end
        return ...
      end
      local function spend() fuel = fuel - 1 if fuel < 0 then error("spent", 0) end end
      local function int(n) n = tonumber(n) return n and n > -1e9 and n < 1e9 and math.floor(n) + 0 or 0 end
      local function dump(t)
        local lines = {}
        for k, v in pairs(t) do lines[#lines + 1] = show(k) .. "=" .. show(v) end
        table.sort(lines)
        log(table.concat(lines, ","))
      end
      local Meta = {}
      local function object(v) return setmetatable({v = int(v)}, Meta) end
      local function val(x) return type(x) == "table" and rawget(x, "v") or int(x) end
      for i, name in ipairs{"add", "sub", "mul", "div", "mod", "pow", "concat"} do
        Meta["__" .. name] = function(a, b) log(name) return object(val(a) * i - val(b)), "extra" end
      end
      Meta.__unm = function(a) return object(-a.v - 1) end
      Meta.__len = function(a) return a.v % 5 end
      Meta.__eq = function(a, b) log("eq") return a.v % 2 == b.v % 2 and 1 end
      Meta.__lt = function(a, b) log("lt", a, b) return val(a) < val(b) end
      Meta.__call = function(a, b, ...) return a.v + val(b), ... end
      Meta.__newindex = function(a, k, v) log("set", k, v) end
      Meta.__index = setmetatable({get = function(a, n) return a.v + val(n) end},
        {__index = function(_, k) log("get", k) return 3 end})
      local n0, s0, c0, l0, m0, o0, f0 = 1, "a", true, {4, 5}, {x = 1, y = 2}, object(7), log
      g = 2
      """;

  private static final Map<Character, List<String>> EXPRESSIONS =
      Map.of(
          'n',
              List.of(
                  "$n + $n",
                  "$n - $n",
                  "$n * $n",
                  "($n / $n)",
                  "($n % $n)",
                  "(- $n)",
                  "(int($n) % 9) ^ 2",
                  "($n + $n) * $n",
                  "#$S",
                  "#$L",
                  "$M.x",
                  "$M.y",
                  "($M.z or $n)",
                  "g",
                  "($L[int($n) % 4] or 0)",
                  "($c and $n or $n)",
                  "math.floor($n)",
                  "math.max($n, math.abs($n))",
                  "math.min($n, $n, $n)",
                  "math.sqrt($n)",
                  "math.fmod($n, $n)",
                  "($f($n, $n) or 0)",
                  "select('#', $f($n))",
                  "$O:get($n)",
                  "$O($n)",
                  "val($o)",
                  "#$O",
                  "$O.other",
                  "('0x10' + $n)",
                  "(log($n))",
                  "max($n, $n)",
                  "bit32.bxor(int($n), 5)"),
          's',
              List.of(
                  "($s .. $s)",
                  "($s .. int($n) .. $s)",
                  "$S:sub(int($n), int($n))",
                  "$S:upper()",
                  "show($n)",
                  "type($a)",
                  "($S:gsub('%a', '<%0>', 2))",
                  "($c and $s or $s)",
                  "($S:match('%d+') or $s)",
                  "show(table.concat({$s, $s}, '-'))"),
          'c',
              List.of(
                  "$n < $n",
                  "$n <= $n",
                  "$n > $n",
                  "$n >= $n",
                  "$n == $n",
                  "$n ~= $n",
                  "$s < $s",
                  "$s >= $s",
                  "$s == $s",
                  "$s ~= 'a'",
                  "not ($c)",
                  "($c and $c)",
                  "($c or $c)",
                  "$o == $o",
                  "$o < $n",
                  "$o <= $o",
                  "$o > $o",
                  "($a) == nil",
                  "($a) ~= ($a)",
                  "true == ($c)"),
          'l', List.of("{$n, $n, $n}", "{}", "{$n, table.unpack($L)}", "{$S:byte(1, 3)}"),
          'm',
              List.of(
                  "{x = $n, y = $n}",
                  "{y = $n, x = $n, z = $n, w = $s}",
                  "{x = 1, ['y'] = $n, [ $s ] = $n, $n, $n}",
                  "{x = $n, y = 0, x = $n, z = nil}"),
          'o',
              List.of(
                  "object($n)",
                  "($o + $n)",
                  "($n - $o)",
                  "($o * $o / $n)",
                  "($o % $n ^ $O)",
                  "(- $O)",
                  "($s .. $s .. $O)",
                  "($O .. $s .. $s)"),
          'f', List.of("$F"));

  private static final Map<Character, List<String>> LITERALS =
      Map.of(
          'n', List.of("0", "1", "2", "3", "7", "0.5", "(-1)", "(-2.25)", "100", "1e300", "0x1F"),
          's', List.of("''", "'a'", "'key'", "'12'", "\"b\\n\\065\"", "[[x y]]"),
          'c', List.of("true", "false", "nil"));

  private static final List<String> SIMPLE_STATEMENTS =
      List.of(
          "log($a)",
          "log($a, $a)",
          "log($f($n, $s))",
          "$N = $n",
          "$N = $n",
          "$C = $c",
          "$S = ($s):sub(1, 20)",
          "g = $n",
          "$N, $N = $n, $n",
          "$N, $S, $C = $n, 'b'",
          "$N, $M.x = $n, $n, log($a)",
          "$N, $C = 1, $f($n)",
          "$M.x = $n",
          "$M.z = $c and $n or nil",
          "$M[ $s ] = $n",
          "$M[int($n)] = $c and $n or nil",
          "$O.field = $n",
          "$O[$n] = $s",
          "dump($m)",
          "dump($l)",
          "table.insert($L, int($n))",
          "table.insert($L, 1, int($n))",
          "log(table.remove($L))",
          "log($f($n, 1, 2, 3, $n, $f($n)))",
          "log($O:get($f($n)))",
          "do local t = $s for i = 1, 3 do t = t .. i .. $s log(#t) end log(t) end",
          "log(pcall(error, $s, 0))",
          "if $c and $c then error($s) end");

  private static final List<String> COMPOUND_STATEMENTS =
      List.of(
          "if $c then\n$b end",
          "if $c then\n$b else\n$b end",
          "if $c then\n$b elseif $c then\n$b elseif $c then\n$b else\n$b end",
          "do\n$b end",
          "for $v = 1, 2 do spend()\n$b end",
          "for $v = int($n) % 3, 2, 0.75 do spend()\n$b if $c then break end end",
          "for $v = 1, int($n) % 3, $c and -1 or 1 do spend()\n$b end",
          "for $v, $v in ipairs{$n, $n} do spend()\n$b end",
          "for _, $v in pairs{$n, $n} do spend()\n$b end",
          "for $v in ('12'):gmatch('.') do spend()\n$b end",
          "do local left = 2 while left > 0 do spend() left = left - 1\n$b if $c then break end end end",
          "do local left = 2 repeat spend() left = left - 1 local done = left == 0 or $c\n$b until done end",
          "for $v = 1, 2 do spend()\n$b if $c then goto continue end\n$b ::continue:: end",
          "do local left = 2 ::again:: spend() do\n$b end left = left - 1 if left > 0 then goto again end end",
          "log(pcall(function()\n$b end))",
          "log(pcall(function(...)\n$b return ... end, $n, nil))",
          "log(xpcall(function()\n$b end, show))",
          "do local made = {} for $v = 1, 2 do made[#made + 1] = function() spend()\n$b return $n end end log(made[1](), made[2](), made[1]()) end");

  private static final List<String> RETURNS =
      List.of(
          "$n", "$n, $a", "$f($n, $n)", "$n, $f($n)", "($f($n))", "$O($n, $n)", "math.floor($n)");

  private final Dice dice;
  private final List<String> variables = new ArrayList<>();
  private int names;
  private int depth;
  private int nesting;

  private ProgramGenerator(long seed) {
    dice = new Dice(seed);
    TYPES.chars().forEach(type -> variables.add((char) type + "0"));
  }

  /** One seed in twenty gives functions and expressions too long for one JVM method. */
  public static String program(long seed) {
    ProgramGenerator generator = new ProgramGenerator(seed);
    boolean large = seed % 20 == 0;
    String body = generator.block(large ? 120 : 10) + (large ? generator.largeStatements() : "");
    return PRELUDE
        + "local function max(a, b) return a, b end\nlog(pcall(function()\n"
        + body
        + "\nend))\nreturn table.concat(out, '\\n')";
  }

  private String largeStatements() {
    String block =
        "for i = 1, 2 do spend()\n"
            + "do\n$b end if $c then goto skip end\n".repeat(12)
            + "::skip:: end";
    return Stream.of(
            block,
            "log(0" + " + $n".repeat(80) + ")",
            "log(''" + " .. $s".repeat(60) + ")",
            "log(false" + " or $c and $c and nil".repeat(40) + " or $n)",
            "log(" + "$a, ".repeat(60) + "log(1, 2))",
            "dump{" + "$n, [ $s ] = $n, ".repeat(40) + "log(1, 2)}",
            "dump{" + "1, k = 'v', {2}, ".repeat(20) + "}",
            "if nil then" + " elseif $c and $c and $c then log($n)".repeat(40) + " end")
        .map(template -> "fuel = 400 log(pcall(function()\n" + fill(template) + "\nend))\n")
        .collect(Collectors.joining());
  }

  private String block(int statements) {
    int outer = variables.size();
    nesting++;
    String block = dice.several(statements / 2, statements, "", () -> statement() + ";\n");
    nesting--;
    variables.subList(outer, variables.size()).clear();
    return block;
  }

  private String statement() {
    if (dice.oneIn(3) && variables.size() < MAX_VARIABLES) {
      char type = (TYPES + "nnn").charAt(dice.below(TYPES.length() + 3));
      if (type == 'f' && nesting < 4) {
        String name = "f" + ++names;
        String function =
            fill(
                dice.pick("($v, $v)", "($v, ...)", "($v)")
                    + " spend()\n$b return "
                    + dice.pick(RETURNS)
                    + " end");
        variables.add(name);
        return "local function " + name + function;
      }
      String value = expression(type);
      return "local " + declare(type) + " = " + value;
    }
    String statement =
        fill(dice.pick(nesting < 4 && dice.oneIn(3) ? COMPOUND_STATEMENTS : SIMPLE_STATEMENTS));
    // Protecting a statement makes upvalues of what it uses, and lets the program outlive its
    // errors.
    return dice.oneIn(statement.contains("error(") ? 1 : 5)
        ? "log(pcall(function() " + statement + " end))"
        : statement;
  }

  /** A capital letter asks for a variable of that type, and {@code v} declares a number. */
  private String fill(String template) {
    List<String> declared = new ArrayList<>();
    String text =
        HOLE.matcher(template)
            .replaceAll(hole -> Matcher.quoteReplacement(fill(hole.group(1).charAt(0), declared)));
    variables.removeAll(declared);
    return text;
  }

  private String fill(char hole, List<String> declared) {
    return switch (hole) {
      case 'b' -> {
        declared.stream().filter(name -> !variables.contains(name)).forEach(variables::add);
        yield block(3);
      }
      case 'v' -> {
        declared.add("n" + ++names);
        yield "n" + names;
      }
      case 'a' -> expression(TYPES.charAt(dice.below(TYPES.length())));
      default ->
          Character.isUpperCase(hole) ? variable(Character.toLowerCase(hole)) : expression(hole);
    };
  }

  private String expression(char type) {
    if (dice.oneIn(700)) {
      return dice.pick("c0", "m0.missing", "undefined", "l0", "s0");
    }
    if (depth >= 3 || (depth > 0 && dice.oneIn(2))) {
      return LITERALS.containsKey(type) && dice.oneIn(3)
          ? dice.pick(LITERALS.get(type))
          : variable(type);
    }
    depth++;
    String expression = fill(dice.pick(EXPRESSIONS.get(type)));
    depth--;
    return expression;
  }

  private String variable(char type) {
    return dice.pick(variables.stream().filter(name -> name.charAt(0) == type).toList());
  }

  private String declare(char type) {
    variables.add(type + Integer.toString(++names));
    return variables.get(variables.size() - 1);
  }
}
