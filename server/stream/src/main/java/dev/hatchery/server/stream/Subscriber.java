package dev.hatchery.server.stream;

import dev.hatchery.server.stream.delta.Delta;
import dev.hatchery.server.stream.delta.Ids;
import dev.hatchery.server.stream.delta.Sight;
import dev.hatchery.server.stream.delta.Watch;
import dev.hatchery.server.stream.wire.Messages;
import dev.hatchery.server.stream.wire.Outbox;
import dev.hatchery.server.stream.wire.Splice;
import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.model.Event;
import dev.hatchery.engine.model.ViewDef;

import dev.hatchery.server.config.Limit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * One open subscription: where its client stands, and the events that it is still owed. However far
 * behind it is, one delta brings it up to date. Its feed owns it.
 */
final class Subscriber {

  final Subscription subscription;
  final @Nullable ViewDef view;
  final Watch watch;
  private final Feed feed;
  private final String subject;
  private final Messages messages;
  private final Outbox outbox;
  private final Cursors cursors;
  private final List<Notice> notices = new ArrayList<>();
  private long noticeBytes;

  /** What the client holds, or will once the snapshot on its way is whole. */
  private Sight sent;

  /** At most two: one that a replaced subscriber had begun, and its own. */
  private final Deque<Transfer> transfers = new ArrayDeque<>(2);

  /** A resumed client is sent a delta even if nothing has changed, to tell it so. */
  private boolean resumed;

  private long dueNanos = System.nanoTime();

  Subscriber(
      Subscription subscription,
      @Nullable ViewDef view,
      Watch watch,
      Feed feed,
      String subject,
      Messages messages,
      Outbox outbox) {
    this.subscription = subscription;
    this.view = view;
    this.watch = watch;
    this.feed = feed;
    this.subject = subject;
    this.messages = messages;
    this.outbox = outbox;
    this.cursors =
        new Cursors(
            List.of(
                    feed.world.incarnation(),
                    messages.toPlayer(),
                    watch.key.lens(),
                    String.valueOf(view),
                    subject)
                .toString());

    Snapshot start = resumePoint(subscription.cursor());
    sent = watch.at(start != null ? start : feed.head());
    if (start == null) {
      beginSnapshot();
    } else {
      resumed = true;
      feed.backlog.noticesAfter(start.seq()).forEach(this::offer);
    }
  }

  private @Nullable Snapshot resumePoint(@Nullable String cursor) {
    OptionalLong seq = cursor == null ? OptionalLong.empty() : cursors.read(cursor);
    if (seq.isEmpty()) {
      return null;
    }
    return seq.getAsLong() == feed.head().seq()
        ? feed.head()
        : feed.backlog.snapshot(seq.getAsLong());
  }

  /** Takes over the snapshot that the subscriber which it replaces has half sent. */
  void succeed(Subscriber replaced) {
    replaced.transfers.stream().filter(Transfer::hasBegun).forEach(transfers::addFirst);
  }

  /** The oldest snapshot that it keeps in memory. */
  Snapshot position() {
    return (transfers.isEmpty() ? sent : transfers.element().sight).snapshot;
  }

  long noticeBytes() {
    return noticeBytes;
  }

  boolean isLoading() {
    return !transfers.isEmpty();
  }

  /** How long {@code maxHz} still holds back its next delta. */
  long waitNanos() {
    return subscription.periodNanos() == 0 ? 0 : Math.max(0, dueNanos - System.nanoTime());
  }

  /** Whether it may have something to send. */
  boolean isBehind() {
    return isLoading() || resumed || sent.snapshot.seq() < feed.head().seq();
  }

  /** Keeps an event for the next delta, if this subscriber may have it. */
  void offer(Notice notice) {
    Event event = notice.event;
    // One that has just started again stands after the events of the commit that restarted it.
    if (notice.seq <= sent.snapshot.seq()) {
      return;
    }
    if (view != null && !view.events().contains(event.name())) {
      return;
    }
    if (messages.toPlayer() && !reachesPlayer(notice)) {
      return;
    }
    notices.add(notice);
    noticeBytes += notice.bytes;
  }

  private boolean reachesPlayer(Notice notice) {
    List<String> to = notice.event.to();
    if (to != null && !to.contains(subject)) {
      return false;
    }
    Long about = notice.event.about();
    return about == null
        || (notice.scene != null && Ids.contains(watch.at(notice.scene).members, about));
  }

  /** Sends at most one message toward the feed's newest state. */
  void advance() {
    if (isLoading()) {
      if (transfers.element().sendPart(feed.steps, outbox)) {
        transfers.remove();
      }
      return;
    }
    Sight now = watch.at(feed.head());
    Optional<Delta> delta =
        feed.steps.delta(watch, sent, now, feed.hub.limits.get(Limit.MAX_DELTA_BYTES));
    boolean owed = resumed || !notices.isEmpty() || now.snapshot.tick() != sent.snapshot.tick();
    sent = now;
    if (delta.isEmpty()) {
      // A snapshot can go in parts. The events follow it in a delta of their own.
      beginSnapshot();
      resumed = !notices.isEmpty();
    } else if (owed || !delta.get().isEmpty()) {
      sendDelta(delta.get());
    }
  }

  private void beginSnapshot() {
    transfers.add(new Transfer(watch, sent, open("snapshot").toBytes()));
    feed.backlog.mark(sent.snapshot);
  }

  private void sendDelta(Delta delta) {
    Splice out = open("delta");
    notices.forEach(notice -> out.element("events", notice.encode(messages.encoding())));
    out.endArray();
    notices.clear();
    noticeBytes = 0;
    resumed = false;
    feed.backlog.mark(sent.snapshot);
    dueNanos = System.nanoTime() + subscription.periodNanos();
    outbox.send(out.toBytes(), delta.tail());
  }

  private Splice open(String type) {
    byte[] heading =
        messages.heading(type, subscription.sub(), sent.snapshot, cursors.at(sent.snapshot.seq()));
    return new Splice(messages.encoding(), heading.length - 1).open(heading);
  }
}
