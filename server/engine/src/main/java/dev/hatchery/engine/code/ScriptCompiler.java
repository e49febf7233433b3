package dev.hatchery.engine.code;

import dev.hatchery.lua.Lua;
import dev.hatchery.lua.runtime.Chunk;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/**
 * Compiles source, or finds it compiled for any world. Each method throws {@code script_syntax} or
 * {@code too_large} for source that cannot be.
 */
public final class ScriptCompiler {
  private enum Form {
    CHUNK(Lua::compile),
    FUNCTION(Lua::compileSystem),
    WHERE((source, name) -> Lua.compileExpression(source, name, List.of("e", "player")));

    @SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
    final BiFunction<String, String, Chunk> compiler;

    Form(BiFunction<String, String, Chunk> compiler) {
      this.compiler = compiler;
    }
  }

  private record Source(Form form, String name, String text) {}

  private static final CodeCache<Source, Chunk> DEFINITIONS =
      new CodeCache<>(8 << 20, ScriptCompiler::size);

  /** Kept apart, so that a stream of one-off requests pushes out no definition. */
  private static final CodeCache<Source, Chunk> REQUESTS =
      new CodeCache<>(4 << 20, ScriptCompiler::size);

  private ScriptCompiler() {}

  public static Chunk module(String text, String name) {
    return compile(DEFINITIONS, new Source(Form.CHUNK, name, text));
  }

  /** A system, or a component's {@code init}. */
  public static Chunk function(String text, String name) {
    return compile(DEFINITIONS, new Source(Form.FUNCTION, name, text));
  }

  /** A chunk that is run once. */
  public static Chunk request(String text, String name) {
    return compile(REQUESTS, new Source(Form.CHUNK, name, text));
  }

  public static Chunk where(String expression) {
    return compile(REQUESTS, new Source(Form.WHERE, "where", expression));
  }

  private static Chunk compile(CodeCache<Source, Chunk> cache, Source source) {
    return cache.get(
        source,
        () -> ScriptErrors.compiling(() -> source.form.compiler.apply(source.text, source.name)));
  }

  private static long size(Map.Entry<Source, Chunk> entry) {
    return entry.getValue().bytes() + 2L * entry.getKey().text.length();
  }
}
