package dev.hatchery.engine.command;

import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.model.Definition;
import dev.hatchery.engine.model.Definitions;
import dev.hatchery.engine.model.Names;
import dev.hatchery.engine.model.RulesVersion;
import dev.hatchery.engine.model.Settings;
import dev.hatchery.engine.model.Spawn;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.value.JsonArray;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One atomic change. The same commands applied to the same world give the same state anywhere, so a
 * log of commands is a log of the world.
 */
public sealed interface Command {
  /** Creates one entity. Gives {@link Result.OfEntity}. */
  record Create(Spawn spawn) implements Command {
    public Create {
      if (spawn.count() != 1 || spawn.id() != null) {
        throw HatcheryException.invalid(
            "this creates one entity with the next id; use a batch for 'count'");
      }
    }
  }

  /** Applies a merge patch to an entity's data. Gives {@link Result.OfEntity}. */
  record Patch(long id, JsonObject data) implements Command {}

  /** Removes tags, then adds tags. Gives {@link Result.OfEntity}. */
  record Retag(long id, Tags add, Tags remove) implements Command {}

  /** Deletes an entity, if it is there. */
  record Delete(long id) implements Command {}

  /** Applies all of the ops or none. Gives {@link Result.OfOps}. */
  record Batch(List<Op> ops) implements Command {
    public Batch {
      ops = List.copyOf(ops);
    }
  }

  /** Sets a resource, or removes it by null, if it is there. Gives {@link Result.Stored}. */
  record SetResource(String name, @Nullable Object value) implements Command {
    public SetResource {
      name = Names.check("resource", name);
      value = Values.of(value);
    }
  }

  /** Adds or replaces a definition. Gives {@link Result.Stored}. */
  record Define(Definition definition) implements Command {}

  /** Removes a definition, which must exist. */
  record Undefine(Definition.Kind kind, String name) implements Command {}

  /**
   * Replaces all definitions and keeps the state. Of the settings it takes all but {@code seed} and
   * {@code durable}; of the resources, only those that the world lacks. A host checks the limits
   * against its maxima before it logs this, so that a replay does not depend on them.
   */
  record Apply(Settings settings, Definitions definitions, JsonObject resources)
      implements Command {
    public Apply {
      definitions = definitions.withDefault(settings.onError());
    }
  }

  /**
   * Runs one tick.
   *
   * @param dt null for 1/hz
   * @param ops a batch that comes first, and commits with the tick or not at all. If there are any,
   *     the tick gives {@link Result.OfOps}
   */
  record Tick(@Nullable Double dt, List<Op> ops) implements Command {
    public Tick {
      checkDt(dt);
      ops = List.copyOf(ops);
    }

    public Tick(@Nullable Double dt) {
      this(dt, List.of());
    }

    public Tick withOps(List<Op> newOps) {
      return new Tick(dt, newOps);
    }
  }

  /** Runs one system, whatever its stage, and leaves the tick count alone. */
  record Run(String system, @Nullable Double dt) implements Command {
    public Run {
      checkDt(dt);
    }
  }

  /** Runs a chunk once. Gives {@link Result.OfValue}: its first result. */
  record Eval(String script, JsonArray args) implements Command {}

  /**
   * Queues an event for the next tick, if it fits its input; it is never streamed. Gives {@link
   * Result.Posted}.
   *
   * @param call whether the tick that handles it gives an {@link Answer}
   */
  record PostEvent(String name, @Nullable Object data, @Nullable String sender, boolean call)
      implements Command {
    public PostEvent {
      name = Names.event(name);
      data = Values.of(data);
    }

    public PostEvent(String name, @Nullable Object data, @Nullable String sender) {
      this(name, data, sender, false);
    }
  }

  /**
   * Queues another world's event for the next tick, as {@link PostEvent} does a client's. It is
   * {@code rate_limited} while there is no room for it. A host checks {@code accepts}.
   */
  record Receive(String world, String name, @Nullable Object data) implements Command {
    public Receive {
      world = Names.check("world", world);
      name = Names.event(name);
      data = Values.of(data);
    }
  }

  /** Raises {@code player.joined} or {@code player.left}, unless the world already knows. */
  record Presence(String subject, boolean present) implements Command {}

  /** Drops every pending and delayed event. */
  record ClearEvents() implements Command {}

  /** Sets the world's rate, and with it the default {@code dt}. */
  record SetHz(double hz) implements Command {}

  /**
   * Moves the world to those rules, unless it is there or beyond. Its scripts are loaded again, and
   * no limit refuses this.
   */
  record UpgradeRules(int rules) implements Command {
    public UpgradeRules {
      RulesVersion.check(rules);
    }
  }

  private static void checkDt(@Nullable Double dt) {
    if (dt != null && !(dt >= 0 && Double.isFinite(dt))) {
      throw HatcheryException.invalid("'dt' must be a number, 0 or more");
    }
  }
}
