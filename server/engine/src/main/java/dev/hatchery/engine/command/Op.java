package dev.hatchery.engine.command;

import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.model.Filter;
import dev.hatchery.engine.model.Groups;
import dev.hatchery.engine.model.Names;
import dev.hatchery.engine.model.Spawn;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.value.Cells;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.Values;
import org.jspecify.annotations.Nullable;

/** One step of a batch. */
public sealed interface Op {
  /** The entities that an op applies to. */
  sealed interface Target {}

  /** One entity, which must exist unless the op deletes it. */
  record ById(long id) implements Target {}

  /** Every match, as found before the op changes any. */
  record Matching(Filter filter) implements Target {}

  /** Gives {@link Result.Ids}. */
  record Create(Spawn spawn) implements Op {
    public Create {
      if (spawn.id() != null) {
        throw HatcheryException.invalid("only a world document may choose an entity's 'id'");
      }
    }
  }

  /** Applies a merge patch. This and the other ops with a target give {@link Result.Count}. */
  record Update(Target target, JsonObject data) implements Op {}

  record Tag(Target target, Tags tags) implements Op {}

  record Untag(Target target, Tags tags) implements Op {}

  record Group(Target target, Groups groups) implements Op {}

  record Ungroup(Target target, Groups groups) implements Op {}

  record Delete(Target target) implements Op {}

  /** Leaves the tag on exactly those groups' members. Gives their {@link Result.Count}. */
  record EnableGroups(String tag, Groups groups) implements Op {
    public EnableGroups {
      tag = Names.tag(tag);
    }
  }

  /** Sets a resource, or removes it by null. */
  record SetResource(String name, @Nullable Object value) implements Op {
    public SetResource {
      name = Names.check("resource", name);
      value = Values.of(value);
    }
  }

  /** Writes a rectangle of a grid's cells. */
  record SetCells(String name, Cells.Patch patch) implements Op {
    public SetCells {
      name = Names.check("grid", name);
    }
  }

  /** Queues an event for the next tick; it is never streamed. */
  record Emit(String name, @Nullable Object data, @Nullable String sender) implements Op {
    public Emit {
      name = Names.event(name);
      data = Values.of(data);
    }
  }

  /** Fails the batch with {@code conflict} unless the entity exists and the expression holds. */
  record Expect(long id, @Nullable String where) implements Op {}
}
