package dev.hatchery.server.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.EngineOptions;
import dev.hatchery.engine.World;
import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.model.Event;
import dev.hatchery.engine.model.WorldDocument;
import dev.hatchery.server.host.memory.FairShareBudget;
import dev.hatchery.server.host.model.Commit;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What happens to commits while their feed gets no turn. */
class FeedQueueTest {
  private static final int COMMITS = 2 * FeedQueue.MAX_ARRIVALS;

  private static List<FeedQueue.Arrival> afterAFlood(long eventBytes) {
    FeedQueue queue =
        new FeedQueue(new FairShareBudget(Long.MAX_VALUE), new FairShareBudget(eventBytes));
    World world = World.create(WorldDocument.named("w"), EngineOptions.standard());
    for (int tick = 1; tick <= COMMITS; tick++) {
      world.apply(new Command.Tick(null));
      queue.add(
          new Commit(
              world.snapshot(),
              List.of(new Event(tick, tick, "e", null, null, null, null)),
              false));
    }
    return queue.takeAll().stream().map(FeedQueue.Arrival.class::cast).toList();
  }

  @Test
  void pastTheBoundCommitsAreMergedWithTheirEvents() {
    List<FeedQueue.Arrival> arrivals = afterAFlood(Long.MAX_VALUE);

    assertThat(arrivals).hasSize(FeedQueue.MAX_ARRIVALS).noneMatch(arrival -> arrival.lostEvents);
    assertThat(arrivals.get(arrivals.size() - 1).snapshot.tick()).isEqualTo(COMMITS);
    assertThat(arrivals.stream().flatMap(arrival -> arrival.events.stream())).hasSize(COMMITS);
  }

  @Test
  void pastTheBudgetEventsAreLostAndThatIsKnown() {
    List<FeedQueue.Arrival> arrivals = afterAFlood(1000);

    assertThat(arrivals).allMatch(arrival -> arrival.lostEvents == arrival.events.isEmpty());
    assertThat(arrivals).filteredOn(arrival -> !arrival.lostEvents).hasSizeBetween(1, 10);
  }
}
