package dev.hatchery.engine.command;

import dev.hatchery.engine.model.Names;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a script asks of another world. A host delivers it; it is no part of the sender's state. */
public sealed interface Message {
  /** The most that one command may send. */
  int MAX_PER_COMMAND = 10_000;

  /** The receiver's name. */
  String to();

  /** A fixed estimate of its size. */
  long bytes();

  /** From {@code world.send}. */
  record Send(String to, String event, @Nullable Object data) implements Message {
    public Send {
      to = Names.check("world", to);
      event = Names.event(event);
      data = Values.of(data);
    }

    @Override
    public long bytes() {
      return Values.bytes(to) + Values.bytes(event) + Values.bytes(data);
    }
  }

  /**
   * From {@code world.open}.
   *
   * @param subjects the only ones that the room seats; with none, it is open to all
   */
  record Open(String to, List<String> subjects, JsonObject resources) implements Message {
    public Open {
      to = Names.check("world", to);
      subjects = subjects.stream().map(Names::subject).distinct().toList();
      resources.keys().forEach(name -> Names.check("resource", name));
    }

    @Override
    public long bytes() {
      return Values.bytes(to)
          + subjects.stream().mapToLong(Values::bytes).sum()
          + Values.bytes(resources);
    }
  }
}
