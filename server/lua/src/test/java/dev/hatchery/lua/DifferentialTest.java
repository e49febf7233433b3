package dev.hatchery.lua;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.lua.value.LuaStrings;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Generated programs must give what stock Lua 5.2 gives, messages and lines included. */
class DifferentialTest {
  private static final int PROGRAMS = Integer.getInteger("lua.programs", 2_000);
  private static final int FIRST_SEED = Integer.getInteger("lua.seed", 0);

  @TempDir Path folder;

  @Test
  void programs() throws Exception {
    compare(PROGRAMS, ProgramGenerator::program);
  }

  @Test
  void patternCalls() throws Exception {
    compareCalls(CallGenerator::patternCall);
  }

  @Test
  void formatCalls() throws Exception {
    compareCalls(CallGenerator::formatCall);
  }

  @Test
  void otherLibraryCalls() throws Exception {
    compareCalls(CallGenerator::otherCall);
  }

  private void compareCalls(Function<CallGenerator, String> call) throws Exception {
    compare(
        PROGRAMS / 20,
        seed -> {
          CallGenerator generator = new CallGenerator(seed);
          return generator.program(() -> call.apply(generator));
        });
  }

  private void compare(int count, IntFunction<String> generator) throws Exception {
    List<String> programs =
        IntStream.range(FIRST_SEED, FIRST_SEED + count).mapToObj(generator).toList();
    List<String> expected = ReferenceLua.run(programs, folder);
    assertThat(expected).hasSameSizeAs(programs);
    for (int i = 0; i < count; i++) {
      assertThat(Scripts.eval(programs.get(i)))
          .as("seed %d:%n%s", FIRST_SEED + i, programs.get(i))
          .isEqualTo(LuaStrings.toTextLossy(expected.get(i)));
    }
  }
}
