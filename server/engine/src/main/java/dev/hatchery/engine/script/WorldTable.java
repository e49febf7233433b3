package dev.hatchery.engine.script;

import dev.hatchery.engine.code.ScriptErrors;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.lua.operation.Args;
import dev.hatchery.lua.runtime.Builtin;
import dev.hatchery.lua.runtime.HostTable;
import dev.hatchery.lua.runtime.LuaError;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The global {@code world}. Its functions and {@code res} can be named at a script's top level.
 * Every version of the rules sees these names, so a new one must be hidden from older rules, in
 * {@code constant} and {@code nextKey}.
 */
public final class WorldTable extends HostTable {
  /** The body of a function of the table. */
  interface Body {
    @Nullable Object run(RunContext context, @Nullable Object[] arguments);
  }

  private static final Map<String, Builtin> FUNCTIONS = new HashMap<>();
  private static final TreeSet<String> KEYS = new TreeSet<>(List.of("res", "tick"));

  static {
    BiConsumer<String, Body> add =
        (name, body) -> {
          FUNCTIONS.put(name, function("world." + name, body));
          KEYS.add(name);
        };
    EntityFunctions.register(add);
    QueryFunctions.register(add);
    FlowFunctions.register(add);
  }

  private final Script script;
  private final ResourceTable resources;

  WorldTable(Script script) {
    this.script = script;
    resources = new ResourceTable(script);
  }

  private static Builtin function(String name, Body body) {
    return new Builtin(
        name,
        (lua, arguments) -> {
          lua.charge(WorldCosts.WORLD_CALL);
          if (Args.get(arguments, 0) instanceof WorldTable) {
            throw new LuaError("call " + name + "(...) with a dot, not a colon");
          }
          try {
            return body.run(Script.of(lua).context(), arguments);
          } catch (HatcheryException e) {
            throw ScriptErrors.toLua(e);
          }
        });
  }

  /**
   * The function or table under a name, which never changes; null for {@code tick} and the unknown.
   */
  public @Nullable Object constant(String name) {
    return name.equals("res") ? resources : FUNCTIONS.get(name);
  }

  @Override
  public @Nullable Object get(Object key) {
    return key instanceof String name && name.length() <= MAX_PLAIN_NAME ? getField(name) : null;
  }

  @Override
  public @Nullable Object getField(String name) {
    Object constant = constant(name);
    return constant == null && name.equals("tick") ? (Object) getNumber(name) : constant;
  }

  @Override
  public double getNumber(String name) {
    return name.equals("tick") ? (double) script.context().state.properties().tick() : Double.NaN;
  }

  @Override
  public void set(Object key, @Nullable Object value) {
    throw new LuaError("the world table is read-only; keep values in world.res");
  }

  @Override
  public int length() {
    return 0;
  }

  @Override
  public @Nullable Object nextKey(@Nullable Object key) {
    return key instanceof String name ? KEYS.higher(name) : KEYS.first();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return 1;
  }
}
