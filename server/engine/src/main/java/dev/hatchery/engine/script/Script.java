package dev.hatchery.engine.script;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.code.CompiledScripts;
import dev.hatchery.engine.code.ScriptCompiler;
import dev.hatchery.engine.code.ScriptErrors;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.model.Limit;
import dev.hatchery.engine.model.Limits;
import dev.hatchery.engine.plugin.AllocationPacer;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.script.stored.StoredValues;
import dev.hatchery.lua.Lua;
import dev.hatchery.lua.cost.Budget;
import dev.hatchery.lua.error.LuaException;
import dev.hatchery.lua.runtime.Chunk;
import dev.hatchery.lua.runtime.LuaError;
import dev.hatchery.lua.runtime.LuaFunction;
import dev.hatchery.lua.runtime.LuaHost;
import dev.hatchery.lua.runtime.LuaState;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A Lua function in a state of its own, so that no script can change what another sees. Used by one
 * thread at a time.
 */
public final class Script implements LuaHost {
  private static final int MAX_LINES_AT_LOAD = 1000;
  private static final Budget UNLIMITED = new Budget(1L << 61, 1L << 61, 1L << 61, 0);

  /**
   * What a world lends to each of its scripts.
   *
   * @param pacer is called every so often, to let other work run
   */
  public record Setting(CompiledScripts compiledScripts, int rules, Runnable pacer) {}

  private final List<String> printedAtLoad = new ArrayList<>();
  private final Chunk chunk;
  private final LuaState lua;
  private final Runnable pacer;
  private CompiledScripts compiledScripts;
  private @Nullable LuaFunction function;
  private long loadedBytes;
  private long loadedSteps;

  /** The component whose {@code migrate} it is, if any. */
  private @Nullable String migrates;

  /** Set while it runs with a world. */
  private @Nullable RunContext context;

  private Script(Chunk chunk, Setting setting) {
    this.chunk = chunk;
    compiledScripts = setting.compiledScripts;
    pacer = setting.pacer;
    lua = Lua.newState(this, setting.rules);
    lua.globals().set("world", new WorldTable(this));
  }

  /**
   * Runs a top level that must return a function.
   *
   * @param budgeted false for one that the world has accepted before, and so must load again
   */
  public static Script load(Chunk chunk, Setting setting, Limits limits, boolean budgeted) {
    return new Script(chunk, setting).loadFunction(limits, budgeted);
  }

  /** The same for a component's {@code migrate}. */
  public static Script loadMigration(
      String component, Chunk chunk, Setting setting, Limits limits) {
    Script script = new Script(chunk, setting);
    script.migrates = component;
    return script.loadFunction(limits, true);
  }

  private Script loadFunction(Limits limits, boolean budgeted) {
    if (!(runTopLevel(limits, budgeted) instanceof LuaFunction returned)) {
      throw new HatcheryException(
          ErrorCode.SCRIPT_ERROR,
          "the script must be a function without a name, as in 'function(e, dt) ... end', or end by returning one");
    }
    function = returned;
    return this;
  }

  /** Runs a module's top level by itself, so that its errors show when it is defined. */
  public static Script tryModule(String name, Setting setting, Limits limits) {
    Script script =
        new Script(
            ScriptCompiler.module("return require('" + name + "')", "require", setting.pacer),
            setting);
    script.runTopLevel(limits, true);
    return script;
  }

  /** A chunk whose top level is itself the function to call. */
  public static Script ofEval(String source, Setting setting) {
    Script script = new Script(ScriptCompiler.request(source, "eval", setting.pacer), setting);
    script.function = script.chunk.instantiate(script.lua);
    return script;
  }

  /** A chunk whose top level the caller is to run. */
  public static Script unloaded(Chunk chunk, Setting setting) {
    return new Script(chunk, setting);
  }

  private @Nullable Object runTopLevel(Limits limits, boolean budgeted) {
    try {
      Object result =
          lua.load(chunk, budgeted ? budget(limits, limits.get(Limit.STEPS_PER_RUN)) : UNLIMITED);
      loadedBytes = lua.bytesOfLastLoad();
      loadedSteps = lua.stepsUsed();
      return result;
    } catch (LuaException failure) {
      throw ScriptErrors.toEngine(failure, limits);
    }
  }

  /** The budget of a run that is not nested in another. */
  public static Budget budget(Limits limits, long steps) {
    int depthHeldBack = (int) Math.max(0, Budget.MAX_DEPTH - limits.get(Limit.CALL_DEPTH));
    return new Budget(
        steps, limits.get(Limit.BYTES_PER_CALL), limits.get(Limit.BYTES_PER_RUN), depthHeldBack);
  }

  /** The script that a built-in function was called from. */
  static Script of(LuaState lua) {
    return (Script) lua.host();
  }

  public Chunk chunk() {
    return chunk;
  }

  public LuaState lua() {
    return lua;
  }

  public LuaFunction function() {
    return requireNonNull(function);
  }

  /** Hands over what its top level printed, once. */
  public void drainPrinted(Consumer<String> log) {
    printedAtLoad.forEach(log);
    printedAtLoad.clear();
  }

  /** What its top level allocated, which counts toward the world's size. */
  public long loadedBytes() {
    return loadedBytes;
  }

  public long loadedSteps() {
    return loadedSteps;
  }

  /** Whether it would load the same with those scripts. */
  public boolean isCurrentIn(CompiledScripts other) {
    return lua.requestedModules().stream()
        .allMatch(name -> Objects.equals(compiledScripts.module(name), other.module(name)));
  }

  /** Takes later modules from scripts that it {@link #isCurrentIn}. */
  public void moveTo(CompiledScripts other) {
    compiledScripts = other;
  }

  /** Calls a component's {@code init} function, as a run of its own without the world. */
  public Object build(
      Object given, Limits limits, WorldCosts costs, LongConsumer stepsUsed, long steps) {
    return requireNonNull(convert(given, 0, limits, costs, stepsUsed, steps));
  }

  /** Calls a component's {@code init} or {@code migrate}; only the latter may return nil. */
  public @Nullable Object convert(
      Object given,
      long randomKey,
      Limits limits,
      WorldCosts costs,
      LongConsumer stepsUsed,
      long steps) {
    lua.beginRun(budget(limits, steps), false);
    lua.setRandomKey(randomKey);
    try {
      StoredValues values = new StoredValues(lua, limits, costs);
      Object result = lua.call(function(), values.toPlainLua(given));
      Object built = values.toStored(result, migrates != null ? migrates : "init", 0);
      if (built == null && migrates == null) {
        throw new LuaError("a component's init function must return its value");
      }
      return built;
    } catch (LuaException failure) {
      throw ScriptErrors.toEngine(failure, limits);
    } finally {
      lua.endRun();
      stepsUsed.accept(lua.stepsUsed());
    }
  }

  void attach(@Nullable RunContext current) {
    context = current;
  }

  /** The run that it is in, for a use of the world. */
  RunContext context() {
    if (context == null || lua.loading()) {
      throw new LuaError(
          migrates != null
              ? "the world cannot be used in a component's migrate, which has only the old value"
              : "the world cannot be used here: not while a script or module loads, nor in 'where' or a component's init. Use it inside a system's function, or in a startup system");
    }
    return context;
  }

  @Override
  public @Nullable Chunk module(String name) {
    return compiledScripts.module(name);
  }

  @Override
  public void print(String line) {
    if (context != null) {
      context.print(line);
    } else if (lua.loading() && printedAtLoad.size() < MAX_LINES_AT_LOAD) {
      printedAtLoad.add(line);
    }
  }

  @Override
  public void checkpoint() {
    pacer.run();
  }

  @Override
  public void beforeAllocating(long bytes) {
    if (pacer instanceof AllocationPacer host) {
      host.beforeAllocating(bytes);
    }
  }
}
