package dev.hatchery.engine.script;

import dev.hatchery.engine.code.CompiledScripts;
import dev.hatchery.engine.code.ScriptCompiler;
import dev.hatchery.engine.code.ScriptErrors;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.lookup.PlainEquality;
import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.Entity;
import dev.hatchery.engine.model.FieldType;
import dev.hatchery.engine.model.Groups;
import dev.hatchery.engine.model.Limits;
import dev.hatchery.engine.model.RulesVersion;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.script.stored.StoredValues;
import dev.hatchery.engine.state.WorldProperties;
import dev.hatchery.engine.storage.Rows;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.error.BudgetExceeded;
import dev.hatchery.lua.runtime.Chunk;
import dev.hatchery.lua.runtime.LuaClosure;
import dev.hatchery.lua.runtime.LuaError;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.value.LuaRandom;
import dev.hatchery.lua.value.LuaStrings;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A compiled {@code where} expression. Used by one thread at a time. */
public final class Where {
  private final Script script;
  private final @Nullable String player;

  /** Compiles the expression. It sees {@code e}, and {@code player} if there is one. */
  public Where(String expression, @Nullable String player, Runnable pacer, int rules) {
    this(compile(expression, pacer), player, pacer, rules);
  }

  private Where(Chunk chunk, @Nullable String player, Runnable pacer, int rules) {
    script =
        Script.load(
            chunk, new Script.Setting(CompiledScripts.EMPTY, rules, pacer), Limits.UNSET, true);
    script.lua().globals().set("world", null);
    this.player = player == null ? null : LuaStrings.fromText(player);
  }

  /** Compiles the expression, or throws {@code script_syntax}. */
  public static Chunk compile(String expression, Runnable pacer) {
    return blamed(() -> ScriptCompiler.where(expression, pacer));
  }

  /** One that also sees {@code viewer}, for {@link #searchAs}. */
  public static Where forAnyPlayer(String expression, Runnable pacer) {
    return new Where(
        blamed(() -> ScriptCompiler.whereWithViewer(expression, pacer)),
        null,
        pacer,
        RulesVersion.newest());
  }

  private static Chunk blamed(Supplier<Chunk> compiler) {
    try {
      return compiler.get();
    } catch (HatcheryException e) {
      throw e.with(problem -> problem.withField("where"));
    }
  }

  /** Runs a search with a test of rows, all under one budget of steps. */
  public <T> T search(
      Rows rows, WorldProperties properties, long steps, Function<IntPredicate, T> search) {
    return run(player, Rows.NONE, rows, properties, steps, search);
  }

  /** The same for that subject, whose own entity is in that row, or {@link Rows#NONE}. */
  public <T> T searchAs(
      @Nullable String subject,
      int viewerRow,
      Rows rows,
      WorldProperties properties,
      long steps,
      Function<IntPredicate, T> search) {
    return run(
        subject == null ? null : LuaStrings.fromText(subject),
        viewerRow,
        rows,
        properties,
        steps,
        search);
  }

  private <T> T run(
      @Nullable String asker,
      int viewerRow,
      Rows rows,
      WorldProperties properties,
      long steps,
      Function<IntPredicate, T> search) {
    LuaState lua = script.lua();
    Limits limits = properties.settings().limits();
    StoredValues values = valuesFor(properties);
    lua.beginRun(Script.budget(limits, steps), true);
    try {
      // Handles keep views of their values, so each call has its own.
      IntFunction<ReadOnlyEntity> handles =
          row -> new ReadOnlyEntity(values, properties.components(), rows, row);
      return search.apply(
          row ->
              holds(
                  handles.apply(row),
                  asker,
                  viewerRow == Rows.NONE ? null : handles.apply(viewerRow)));
    } catch (BudgetExceeded overrun) {
      throw ScriptErrors.toEngine(overrun, limits).with(problem -> problem.withField("where"));
    } finally {
      lua.endRun();
    }
  }

  /** What it compares, if an index can stand in for running it on most entities. */
  public @Nullable PlainEquality equality(WorldProperties properties) {
    PlainEquality equality =
        properties.rules() > RulesVersion.FIRST && script.function() instanceof LuaClosure closure
            ? PlainEquality.in(closure.tree(), player == null ? null : LuaStrings.toText(player))
            : null;
    ComponentDef component =
        equality == null ? null : properties.components().get(equality.field());
    return component != null && component.type() == FieldType.TAG ? null : equality;
  }

  /**
   * Runs a search that an index has spared so many tests of an {@link #equality}, and charges for
   * those too. With a {@code player} the charge is an upper bound.
   *
   * @return null if the steps run out, so that a plain search can say where
   */
  public <T> @Nullable T searchSkipping(
      Rows rows,
      WorldProperties properties,
      long steps,
      long skipped,
      Function<IntPredicate, T> search) {
    try {
      return search(
          rows,
          properties,
          steps,
          test -> {
            script.lua().charge(skipped * stepsToReject(properties));
            return search.apply(test);
          });
    } catch (HatcheryException e) {
      if (e.code() != ErrorCode.BUDGET_EXCEEDED) {
        throw e;
      }
      return null;
    }
  }

  /** Tries it on an entity with no fields, and gives the steps back. */
  private long stepsToReject(WorldProperties properties) {
    LuaState lua = script.lua();
    long before = lua.stepsLeft();
    Entity bare = new Entity(1, Tags.NONE, JsonObject.EMPTY, Groups.NONE);
    holds(new ReadOnlyEntity(valuesFor(properties), properties.components(), bare), player, null);
    long used = before - lua.stepsLeft();
    lua.setStepsLeft(before);
    return used + (player == null ? 0 : player.length() / Costs.COPIED_BYTES_PER_STEP);
  }

  private StoredValues valuesFor(WorldProperties properties) {
    return new StoredValues(
        script.lua(), properties.settings().limits(), WorldCosts.of(properties.rules()));
  }

  /** The steps that the last search used. */
  public long stepsUsed() {
    return script.lua().stepsUsed();
  }

  private boolean holds(
      ReadOnlyEntity entity, @Nullable String asker, @Nullable ReadOnlyEntity viewer) {
    LuaState lua = script.lua();
    lua.charge(WorldCosts.WHERE_PER_ENTITY);
    lua.setRandomKey(LuaRandom.key(0, entity.id()));
    try {
      Object result =
          viewer == null
              ? lua.call(script.function(), entity, asker)
              : lua.call(script.function(), entity, asker, viewer);
      return result != null && !result.equals(false);
    } catch (LuaError e) {
      // An entity that lacks a field is no match. That is ordinary, so it must not cost as errors
      // do.
      lua.setStepsLeft(lua.stepsLeft() + WorldCosts.WHERE_ERROR_REFUND);
      return false;
    } finally {
      lua.undoCall();
    }
  }
}
