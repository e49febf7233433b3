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
  private final Directory directory;
  private final Tenant tenant;
  private final ActorRef crier;
  private boolean handedOver;

  Slot(Directory directory, Tenant tenant, ActorRef crier) {
    this.directory = directory;
    this.tenant = tenant;
    this.crier = crier;
  }

  @Override
  public void preStart() {
    directory.hold(number, true);
    tenant.gained();
    crier.tell(Crier.Cue.CHANGED, getSelf());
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
    crier.tell(Crier.Cue.CHANGED, getSelf());
  }

  private CompletionStage<?> letGo() {
    handedOver = true;
    directory.hold(number, false);
    return tenant.lost(world -> Directory.slotOf(world) == number);
  }
}
