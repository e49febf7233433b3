package dev.hatchery.server.host.publish;

import dev.hatchery.server.host.log.Batch;
import dev.hatchery.server.host.model.Commit;
import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.World;
import dev.hatchery.engine.command.Outcome;
import dev.hatchery.engine.model.Event;
import java.util.ArrayList;
import java.util.List;

/** Prepares what listeners will be told, merging the ticks of one request. For the writer. */
public final class Announcer {
  /** What a snapshot holds on to after a write, which copies a page or so. */
  private static final long WRITE_BYTES = 16 * 1024;

  private final Audience audience;
  private List<Event> events = new ArrayList<>();
  private long announcedTick;
  private boolean news;

  public Announcer(Audience audience) {
    this.audience = audience;
  }

  public void note(Outcome outcome, World world, Batch batch) {
    if (!audience.isListening()) {
      return;
    }
    news = true;
    boolean aboutEntities = false;
    for (Event event : outcome.events()) {
      events.add(event);
      batch.hold(event.bytes());
      aboutEntities |= event.about() != null;
    }
    if (aboutEntities) {
      // Who may hear of such an event depends on who sees the entity in this very state.
      announce(world, batch);
    }
  }

  public void announce(World world, Batch batch) {
    if (news) {
      tell(new Commit(world.snapshot(), events, false), batch);
    }
  }

  public void reset(World world, Batch batch) {
    tell(new Commit(world.snapshot(), List.of(), true), batch);
  }

  private void tell(Commit commit, Batch batch) {
    Snapshot snapshot = commit.snapshot();
    boolean ticked = snapshot.tick() != announcedTick;
    batch.hold(ticked ? snapshot.bytes() : Math.min(snapshot.bytes(), WRITE_BYTES));
    batch.onceDurable(() -> audience.tell(commit));
    announcedTick = snapshot.tick();
    events = new ArrayList<>();
    news = false;
  }
}
