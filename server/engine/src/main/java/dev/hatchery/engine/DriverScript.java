package dev.hatchery.engine;

import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.script.RunContext;
import dev.hatchery.engine.script.Script;
import dev.hatchery.lua.cost.Budget;
import dev.hatchery.lua.error.LuaException;
import dev.hatchery.lua.runtime.Chunk;
import dev.hatchery.lua.runtime.LuaError;
import dev.hatchery.lua.runtime.LuaFunction;
import dev.hatchery.lua.runtime.LuaState;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A script that uses a world as an eval does, and can let commands run in the middle, as a test
 * does. Its entities stay valid across them. What it does is neither undone nor replayable, so the
 * world is for throwing away. For one thread, and no part of the embedding API.
 */
public final class DriverScript {
  private final World world;
  private final Script script;
  private @Nullable RunContext context;

  public DriverScript(World world, Chunk chunk) {
    this.world = world;
    script = world.runner().newScript(chunk);
  }

  /** Its state, to which globals may be added before {@link #load}. */
  public LuaState lua() {
    return script.lua();
  }

  /**
   * Runs the top level, which has modules but no world.
   *
   * @throws LuaException if that fails
   */
  public void load() {
    try {
      lua().load(script.chunk(), Budget.DEFAULT);
    } finally {
      script.drainPrinted(line -> world.observer().printed(world.tick(), null, line));
    }
  }

  /**
   * Calls one of its functions with the world. This can be done once.
   *
   * @throws LuaException if that fails
   * @throws HatcheryException if the world cannot hold what it wrote
   */
  public void call(LuaFunction function) {
    world.beginDriven();
    try {
      RunContext run = world.runner().beginDriving(script, 1 / world.settings().hz());
      context = run;
      run.resume();
      lua().call(function);
      run.suspend();
    } finally {
      world.reportPrinted();
    }
  }

  /**
   * For a function that the script calls: commits its writes, and lets others use the world.
   * Afterwards it has a call's whole allowance of memory again.
   */
  public <T extends @Nullable Object> T paused(Supplier<T> work) {
    RunContext run = context();
    run.suspend();
    world.commitDriven();
    try {
      return work.get();
    } finally {
      // A script's garbage counts against it, which a loop over many ticks could not afford.
      lua().allocate(-lua().bytesUsed());
      world.beginDriven();
      run.resume();
    }
  }

  /** A stored value as the script's own tables. */
  public @Nullable Object toLua(@Nullable Object stored) {
    return context().toLua(stored);
  }

  /** A copy of a Lua value, or an error that calls it by that name. */
  public @Nullable Object toStored(@Nullable Object value, String name) {
    return context().toStored(value, name);
  }

  private RunContext context() {
    if (context == null || lua().loading()) {
      throw new LuaError("there is no world while the file loads; do this inside a test");
    }
    return context;
  }
}
