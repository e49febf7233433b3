package dev.hatchery.server.stream;

import dev.hatchery.server.host.memory.Budget;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.EngineOptions;
import dev.hatchery.engine.World;
import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.model.Event;
import dev.hatchery.engine.model.WorldDocument;
import dev.hatchery.server.host.model.Commit;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What happens to commits while their feed gets no turn. */
class InboxTest {
  private static final int COMMITS = 2 * Inbox.MAX_ARRIVALS;

  private static List<Inbox.Arrival> afterAFlood(long eventBytes) {
    Inbox inbox = new Inbox(new Budget(Long.MAX_VALUE), new Budget(eventBytes));
    World world = World.create(WorldDocument.named("w"), EngineOptions.standard());
    for (int tick = 1; tick <= COMMITS; tick++) {
      world.apply(new Command.Tick(null));
      inbox.add(
          new Commit(
              world.snapshot(),
              List.of(new Event(tick, tick, "e", null, null, null, null)),
              false));
    }
    return inbox.takeAll().stream().map(Inbox.Arrival.class::cast).toList();
  }

  @Test
  void pastTheBoundCommitsAreMergedWithTheirEvents() {
    List<Inbox.Arrival> arrivals = afterAFlood(Long.MAX_VALUE);

    assertThat(arrivals).hasSize(Inbox.MAX_ARRIVALS).noneMatch(arrival -> arrival.lostNotices);
    assertThat(arrivals.get(arrivals.size() - 1).snapshot.tick()).isEqualTo(COMMITS);
    assertThat(arrivals.stream().flatMap(arrival -> arrival.notices.stream())).hasSize(COMMITS);
  }

  @Test
  void pastTheBudgetEventsAreLostAndThatIsKnown() {
    List<Inbox.Arrival> arrivals = afterAFlood(1000);

    assertThat(arrivals).allMatch(arrival -> arrival.lostNotices == arrival.notices.isEmpty());
    assertThat(arrivals).filteredOn(arrival -> !arrival.lostNotices).hasSizeBetween(1, 10);
  }
}
