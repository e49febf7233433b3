package dev.hatchery.lua.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.lua.Lua;
import dev.hatchery.lua.ProgramGenerator;
import dev.hatchery.lua.runtime.Chunk;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** HotSpot silently leaves a method of over 8,000 bytes to the interpreter, so none may be made. */
class CodeSizeTest {
  private static final int JIT_LIMIT = 8_000;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a = b + c * 2",
        "t.x += t.y",
        "t[a][b] = t[c]",
        "g = h or a and b",
        "local x = t.x + 1 t.y = x t.z = x",
        "a, b, c = t()",
        "t:m(t(a), t:m())",
        "t(a, b, c, 1, 2, 3, ...)",
        "a = a .. b .. 'x'",
        "local s = '' s ..= a s ..= b",
        "t = {a, x = b, [c] = {a, b}, {y = c}}",
        "a = b < c == (not a)",
        "a = math.max(-a, #b, math.abs(c) or 0)",
        "t = function() a, b, c = t end",
        "if a == 'x' then return t(a) elseif b then return a, b end",
        "for i = a, b, c do if t[i] then break end end",
        "for k, v in t do g = k + v end",
        "::top:: if a then goto top end goto finish"
      })
  void repeatedStatements(String statement) {
    for (int count : new int[] {60, 120, 400}) {
      String body = ("do " + statement + " end ").repeat(count) + "::finish::";
      assertThat(largestMethod("local a, b, c, t = ... " + body)).isBetween(count, JIT_LIMIT);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"s ..= s", "s = s .. s .. s", "s = s + s + s + s", "t(s, s)", "s[s] = s"})
  void statementsOnAnAccumulatorInAFrame(String statement) {
    String locals = "local a, t = ... " + "local b = 1 ".repeat(150) + "local s = '' s ..= a ";
    assertThat(largestMethod(locals + (statement + " ").repeat(800))).isBetween(800, JIT_LIMIT);
  }

  @Test
  void generatedPrograms() {
    for (int seed = 0; seed < 200; seed += 20) {
      assertThat(largestMethod(ProgramGenerator.program(seed)))
          .as("seed %d", seed)
          .isLessThan(JIT_LIMIT);
    }
  }

  private static int largestMethod(String source) {
    // The main function's class is defined at once, so the code goes in another.
    Chunk chunk = Lua.compile("return function(...) " + source + " end", "script");
    ChunkLoader loader = (ChunkLoader) chunk.getClass().getClassLoader();
    List<Label> ends = new ArrayList<>();
    for (byte[] bytecode : loader.undefinedClasses()) {
      new ClassReader(bytecode).accept(markingEnds(ends), 0);
    }
    return ends.stream().mapToInt(Label::getOffset).max().orElseThrow();
  }

  /** Writes a class out again, with a label at the end of each method but the initialiser. */
  private static ClassVisitor markingEnds(List<Label> ends) {
    return new ClassVisitor(Opcodes.ASM9, new ClassWriter(0)) {
      @Override
      public MethodVisitor visitMethod(
          int access, String name, String descriptor, String signature, String[] exceptions) {
        if (name.equals("<clinit>")) {
          return null;
        }
        return new MethodVisitor(
            api, super.visitMethod(access, name, descriptor, signature, exceptions)) {
          @Override
          public void visitMaxs(int stack, int locals) {
            ends.add(new Label());
            visitLabel(ends.get(ends.size() - 1));
          }
        };
      }
    };
  }
}
