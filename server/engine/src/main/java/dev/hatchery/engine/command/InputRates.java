package dev.hatchery.engine.command;

import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.model.Definitions;
import dev.hatchery.engine.model.InputDef;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Internal, and no part of the API: holds each sender to the {@code maxHz} of a world's inputs. An
 * event counts at the time when it arrived, so a busy writer makes no burst of a steady stream, and
 * only if its whole command is applied. The caller supplies the times. For one thread, and no part
 * of the world's state.
 */
public final class InputRates {
  private static final int MAX_REMEMBERED = 100_000;
  private static final long SECOND_NANOS = 1_000_000_000;

  private record Key(String input, String sender) {}

  /** When each would have its whole burst again. The longest unused come first. */
  private final Map<Key, Long> restedAt = new LinkedHashMap<>(16, 0.75f, true);

  /** Applies a command by {@code apply}, unless its events are over their rates. */
  public <T> T charge(
      Command command, Definitions definitions, long arrivedNanos, Supplier<T> apply) {
    Map<Key, Long> charged = new HashMap<>();
    if (command instanceof Command.PostEvent event) {
      count(definitions.input(event.name()), event.sender(), arrivedNanos, charged);
    }
    List<Op> ops =
        command instanceof Command.Batch batch
            ? batch.ops()
            : command instanceof Command.Tick tick ? tick.ops() : List.of();
    for (int i = 0; i < ops.size(); i++) {
      if (ops.get(i) instanceof Op.Emit emit) {
        try {
          count(definitions.input(emit.name()), emit.sender(), arrivedNanos, charged);
        } catch (HatcheryException e) {
          int op = i;
          throw e.with(problem -> problem.withOp(op));
        }
      }
    }
    T result = apply.get();
    restedAt.putAll(charged);
    for (Iterator<Long> times = restedAt.values().iterator();
        times.hasNext()
            && (times.next() - arrivedNanos < 0 || restedAt.size() > MAX_REMEMBERED); ) {
      times.remove();
    }
    return result;
  }

  private void count(
      @Nullable InputDef input, @Nullable String sender, long now, Map<Key, Long> charged) {
    if (input == null || input.maxHz() == null || sender == null) {
      return;
    }
    Key key = new Key(input.name(), sender);
    long period = (long) (SECOND_NANOS / input.maxHz());
    long burst = Math.max(SECOND_NANOS, period);
    long owed = Math.max(0, charged.getOrDefault(key, restedAt.getOrDefault(key, now)) - now);
    // More than a burst is owed only from a lower rate, which no longer holds.
    if (owed + period > burst && owed <= burst + SECOND_NANOS) {
      throw new HatcheryException(
          ErrorCode.RATE_LIMITED,
          "this sender is over the maxHz of the input '" + input.name() + "'; send it less often");
    }
    charged.put(key, now + (owed > burst ? 0 : owed) + period);
  }
}
