package dev.hatchery.server.membership;

import java.time.Duration;
import org.apache.pekko.actor.AbstractActorWithTimers;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.Address;
import org.apache.pekko.cluster.Cluster;
import org.apache.pekko.cluster.Member;
import org.apache.pekko.cluster.MemberStatus;
import org.jspecify.annotations.Nullable;

/**
 * Tells the other nodes which slots this one holds, hears theirs, and has sharding start any slot
 * that nobody holds. The last is what brings a dead node's worlds back with no request for them.
 */
final class SlotAnnouncer extends AbstractActorWithTimers {
  private static final Duration ROUND = Duration.ofMillis(500);

  /** Slots move in bursts, which one announcement can cover. */
  private static final Duration AFTER_CHANGE = Duration.ofMillis(20);

  /**
   * Messages from this node. Those from the others are strings, and the shard region is passed in
   * as its {@code ActorRef}.
   */
  enum Signal {
    ROUND,
    CHANGED,
    /** Stop asking for slots: a region does not shut down while it has requests to deliver. */
    LEAVING
  }

  private final Cluster cluster = Cluster.get(getContext().getSystem());
  private final SlotDirectory directory;
  private final SlotListener listener;
  private @Nullable ActorRef region;

  SlotAnnouncer(SlotDirectory directory, SlotListener listener) {
    this.directory = directory;
    this.listener = listener;
    getTimers().startTimerWithFixedDelay(Signal.ROUND, Signal.ROUND, ROUND);
  }

  @Override
  public Receive createReceive() {
    return receiveBuilder()
        .match(ActorRef.class, started -> region = started)
        .match(String.class, this::hear)
        .matchEquals(Signal.ROUND, signal -> round())
        .matchEquals(Signal.CHANGED, signal -> roundSoon())
        .matchEquals(Signal.LEAVING, signal -> region = null)
        .build();
  }

  private void roundSoon() {
    if (!getTimers().isTimerActive(Signal.CHANGED)) {
      getTimers().startSingleTimer(Signal.CHANGED, Signal.ROUND, AFTER_CHANGE);
    }
  }

  private void hear(String claim) {
    Address sender = getSender().path().address();
    for (Member member : cluster.state().getMembers()) {
      if (member.address().equals(sender) && !member.status().equals(MemberStatus.down())) {
        directory.hear(claim);
      }
    }
  }

  private void round() {
    if (directory.tick()) {
      listener.gained();
    }
    String claim = directory.claim();
    for (Member member : cluster.state().getMembers()) {
      if (!member.address().equals(cluster.selfAddress())
          && !cluster.state().unreachable().contains(member)) {
        getContext()
            .actorSelection(getSelf().path().toStringWithAddress(member.address()))
            .tell(claim, getSelf());
      }
    }
    ActorRef shards = region;
    if (shards != null && cluster.selfMember().status().equals(MemberStatus.up())) {
      directory.orphans().stream().forEach(slot -> shards.tell(slot, getSelf()));
    }
  }
}
