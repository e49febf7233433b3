package dev.hatchery.engine.script;

import dev.hatchery.engine.code.ScriptErrors;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.model.RulesVersion;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.script.grids.GridTable;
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
 * The global {@code world}. Its functions, {@code res} and {@code grid} can be named at a script's
 * top level. Its keys are part of the rules: a name that rules 1 lacked is not there under them.
 */
public final class WorldTable extends HostTable {
  /** The body of a function of the table. */
  interface Body {
    @Nullable Object run(RunContext context, @Nullable Object[] arguments);
  }

  private static final Map<String, Builtin> FUNCTIONS = new HashMap<>();
  private static final TreeSet<String> KEYS = new TreeSet<>(List.of("res", "tick"));
  private static final TreeSet<String> RULES_ONE_KEYS;

  static {
    BiConsumer<String, Body> add =
        (name, body) -> {
          FUNCTIONS.put(name, function("world." + name, body));
          KEYS.add(name);
        };
    EntityFunctions.register(add);
    QueryFunctions.register(add);
    FlowFunctions.register(add);
    RULES_ONE_KEYS = new TreeSet<>(KEYS);
    KEYS.add("grid");
    add.accept("cancel", FlowFunctions::cancel);
    add.accept("send", FlowFunctions::send);
    add.accept("open", FlowFunctions::open);
    add.accept("lock", FlowFunctions::lock);
    add.accept("close", FlowFunctions::close);
    add.accept(
        "reject",
        (context, arguments) -> {
          throw FlowFunctions.rejection(context, arguments);
        });
    add.accept("offset", SpaceFunctions::offset);
    add.accept("past", PastFunction::past);
    add.accept("pick", QueryFunctions::pick);
    TotalFunctions.register(add);
    add.accept("find", QueryFunctions::find);
  }

  private final Script script;
  private final ResourceTable resources;
  private final GridTable grids;
  private final boolean hasNewNames;

  WorldTable(Script script) {
    this.script = script;
    resources = new ResourceTable(script);
    grids = new GridTable(script.lua(), () -> script.context().grids());
    hasNewNames = script.lua().rules() > RulesVersion.FIRST;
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
    Object constant =
        name.equals("res") ? resources : name.equals("grid") ? grids : FUNCTIONS.get(name);
    return hasNewNames || RULES_ONE_KEYS.contains(name) ? constant : null;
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
    TreeSet<String> keys = hasNewNames ? KEYS : RULES_ONE_KEYS;
    return key instanceof String name ? keys.higher(name) : keys.first();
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
