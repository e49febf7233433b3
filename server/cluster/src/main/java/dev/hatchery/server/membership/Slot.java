package dev.hatchery.server.membership;

import java.util.concurrent.CompletionStage;
import org.apache.pekko.actor.AbstractActor;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.PoisonPill;
import org.apache.pekko.cluster.sharding.ShardRegion;

/** The sharded entity. While it lives on a node, the worlds of its slot belong there. */
final class Slot extends AbstractActor {
  /** Sent by this node's own shard, so it never crosses the network. */
  enum Request {
    HAND_OVER
  }

  /** The only message to a slot is its number, which starts it if it is nowhere. */
  static final class ByNumber implements ShardRegion.MessageExtractor {
    @Override
    public String entityId(Object number) {
      return number.toString();
    }

    @Override
    public Object entityMessage(Object number) {
      return number;
    }

    @Override
    public String shardId(Object message) {
      return message instanceof ShardRegion.StartEntity start
          ? start.entityId()
          : entityId(message);
    }
  }

  private final int number = Integer.parseInt(getSelf().path().name());
  private final SlotDirectory directory;
  private final SlotListener listener;
  private final ActorRef announcer;
  private boolean handedOver;

  Slot(SlotDirectory directory, SlotListener listener, ActorRef announcer) {
    this.directory = directory;
    this.listener = listener;
    this.announcer = announcer;
  }

  @Override
  public void preStart() {
    directory.hold(number, true);
    listener.gained();
    announcer.tell(SlotAnnouncer.Signal.CHANGED, getSelf());
  }

  @Override
  public Receive createReceive() {
    ActorRef self = getSelf();
    return receiveBuilder()
        .match(Integer.class, alreadyStarted -> {})
        .matchEquals(
            Request.HAND_OVER,
            request ->
                letGo().whenComplete((done, failure) -> self.tell(PoisonPill.getInstance(), self)))
        .build();
  }

  @Override
  public void postStop() {
    if (!handedOver) {
      letGo();
    }
    announcer.tell(SlotAnnouncer.Signal.CHANGED, getSelf());
  }

  private CompletionStage<?> letGo() {
    handedOver = true;
    directory.hold(number, false);
    return listener.lost(world -> SlotDirectory.slotOf(world) == number);
  }
}
