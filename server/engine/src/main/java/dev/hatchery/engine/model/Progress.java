package dev.hatchery.engine.model;

import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.value.Values;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What an export adds to a world document so that the copy continues exactly as the original does.
 *
 * @param runsSinceTick manual runs and evals committed since the last tick, which key random
 *     numbers
 * @param events pending and delayed
 * @param started the startup systems that have run
 * @param players the subjects that have joined and not left
 * @param removed for each {@code REMOVED} system, the deleted entities that it has yet to see
 */
public record Progress(
    long tick,
    long nextId,
    long nextEventId,
    long runsSinceTick,
    List<Event> events,
    List<String> started,
    List<String> players,
    Map<String, List<Entity>> removed) {
  public Progress {
    if (tick < 0
        || runsSinceTick < 0
        || nextId < 1
        || nextEventId < 1
        || Math.max(tick, Math.max(nextId, nextEventId)) > Values.MAX_EXACT) {
      throw HatcheryException.invalid(
          "'tick' and 'runsSinceTick' count from 0, 'nextId' and 'nextEventId' from 1, up to 2^53");
    }
    events = List.copyOf(events);
    started = started.stream().sorted().toList();
    players = players.stream().sorted().distinct().toList();
    removed = Collections.unmodifiableMap(new TreeMap<>(removed));
  }
}
