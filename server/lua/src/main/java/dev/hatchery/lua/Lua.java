package dev.hatchery.lua;

import dev.hatchery.lua.runtime.Chunk;
import dev.hatchery.lua.runtime.LuaHost;
import dev.hatchery.lua.runtime.LuaState;
import java.util.List;

/** Compiles Lua source, and makes the states that run it. */
@SuppressWarnings("DoNotCallSuggester")
public final class Lua {
  private Lua() {}

  /**
   * Compiles a chunk. The source and the name are Unicode text.
   *
   * @throws LuaSyntaxError if it is malformed or past a limit
   */
  public static Chunk compile(String source, String name) {
    throw new UnsupportedOperationException(name);
  }

  /**
   * Compiles a chunk that should return a function; source that is only {@code function (...) ...
   * end} is taken as returning that.
   */
  public static Chunk compileSystem(String source, String name) {
    throw new UnsupportedOperationException(name);
  }

  /** Compiles one expression, as a chunk that returns a function of the given parameters. */
  public static Chunk compileExpression(String source, String name, List<String> parameters) {
    throw new UnsupportedOperationException(name);
  }

  /** Makes a state with the standard libraries. */
  public static LuaState newState(LuaHost host) {
    return new LuaState(host);
  }
}
