package dev.hatchery.lua.syntax;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * A stream's filter is run again only for what a walk finds that it reads, so none may be missed.
 */
class TreeWalkTest {
  /** Every kind of node, with a number in each place that takes an expression. */
  private static final String SOURCE =
      """
      local a = 1, nil, true, "s", ...
      local function f() return 2 end
      a, g[3] = 4, function() return 5 end
      g[6] += 7
      g[8](9, (g[10]:m(11)))
      do a = 12 + 13 and 14 or 15 end
      if 16 then a = not 17 elseif 18 then a = -#19 else a = {20, [21] = 22} end
      while 23 do a = 24 break end
      repeat a = 25 until 26
      for i = 27, 28, 29 do a = 30 end
      for k in 31 do a = 32 end
      ::again:: goto again
      return (33).x
      """;

  private final Set<Class<?>> kinds = new HashSet<>();

  @Test
  void everyKindOfNodeIsEntered() {
    List<Integer> numbers = new ArrayList<>();
    FunctionNode main = Parser.chunk(SOURCE, "test", () -> {});
    walk(main, numbers);
    assertThat(numbers)
        .containsExactlyInAnyOrderElementsOf(IntStream.rangeClosed(1, 33).boxed().toList());

    walk(Parser.chunk("return _ENV", "test", () -> {}), numbers);
    addKinds(main.body());
    assertThat(kinds)
        .contains(Stat.class.getPermittedSubclasses())
        .contains(Expr.class.getPermittedSubclasses());
  }

  private void addKinds(List<Stat> block) {
    for (Stat stat : block) {
      kinds.add(stat.getClass());
      TreeWalk.blocks(stat).forEach(this::addKinds);
    }
  }

  private void walk(FunctionNode function, List<Integer> numbers) {
    TreeWalk.expressions(
        function,
        expr -> {
          kinds.add(expr.getClass());
          if (expr instanceof Expr.Num number) {
            numbers.add((int) number.value());
          }
          return true;
        });
  }
}
