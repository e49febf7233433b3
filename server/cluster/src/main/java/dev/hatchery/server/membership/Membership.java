package dev.hatchery.server.membership;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import javax.net.ssl.SSLContext;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ActorSystem;
import org.apache.pekko.actor.Address;
import org.apache.pekko.actor.BootstrapSetup;
import org.apache.pekko.actor.CoordinatedShutdown;
import org.apache.pekko.actor.Props;
import org.apache.pekko.actor.setup.ActorSystemSetup;
import org.apache.pekko.cluster.Cluster;
import org.apache.pekko.cluster.Member;
import org.apache.pekko.cluster.MemberStatus;
import org.apache.pekko.cluster.sharding.ClusterSharding;
import org.apache.pekko.cluster.sharding.ClusterShardingSettings;
import org.apache.pekko.remote.artery.tcp.SSLEngineProviderSetup;

/**
 * One actor system, from joining a cluster to leaving it. Pekko never takes back a member that it
 * has given up on, so coming back means a new one of these. Thread-safe, but for {@link #join} and
 * {@link #isFounder}.
 */
final class Membership {
  private static final String SYSTEM = "hatchery";

  private final String nonce = UUID.randomUUID().toString();
  private final NodeAddress self;
  private final ActorSystem system;
  private final Cluster cluster;
  private final SlotDirectory directory;
  private final ActorRef announcer;
  private List<NodeAddress> asked = List.of();

  /** {@code isInDatabase} is asked, on one of Pekko's threads, about the nonce of each peer. */
  Membership(NodeSettings settings, SlotListener listener, Predicate<String> isInDatabase) {
    self = settings.address();
    system = ActorSystem.create(SYSTEM, setup(settings, nonce));
    NonceChecker.register(nonce, isInDatabase);
    system.registerOnTermination(() -> NonceChecker.forget(nonce));
    cluster = Cluster.get(system);
    directory = new SlotDirectory(settings.url(), System::nanoTime);
    announcer =
        system.actorOf(
            Props.create(SlotAnnouncer.class, () -> new SlotAnnouncer(directory, listener)),
            "announcer");
    ClusterSharding sharding = ClusterSharding.get(system);
    ClusterShardingSettings shardSettings = ClusterShardingSettings.create(system);
    ActorRef region =
        sharding.start(
            "slots",
            Props.create(Slot.class, () -> new Slot(directory, listener, announcer)),
            shardSettings,
            new Slot.ByNumber(),
            sharding.defaultShardAllocationStrategy(shardSettings),
            Slot.Request.HAND_OVER);
    announcer.tell(region, ActorRef.noSender());
  }

  /** What must be in the database before another node will have to do with this one. */
  String nonce() {
    return nonce;
  }

  SlotDirectory directory() {
    return directory;
  }

  boolean isUp() {
    return !cluster.isTerminated() && cluster.selfMember().status().equals(MemberStatus.up());
  }

  boolean isOver() {
    return system.whenTerminated().isCompleted();
  }

  /** The members, as far as this node knows; none until it has been let in. */
  Set<NodeAddress> members() {
    Set<NodeAddress> members = new HashSet<>();
    for (Member member : cluster.state().getMembers()) {
      Address address = member.address();
      members.add(
          new NodeAddress(address.getHost().orElseThrow(), address.getPort().orElseThrow()));
    }
    return members;
  }

  /** Whether it was told to found a cluster, which takes a moment to show in {@link #members}. */
  boolean isFounder() {
    return asked.equals(List.of(self));
  }

  /** Keeps asking these nodes for admission. Given only its own address, founds a cluster. */
  void join(List<NodeAddress> nodes) {
    if (!nodes.isEmpty() && !nodes.equals(asked)) {
      asked = nodes;
      cluster.joinSeedNodes(
          nodes.stream().map(it -> new Address("pekko", SYSTEM, it.host(), it.port())).toList());
    }
  }

  /** Hands over all slots, leaves, and stops. */
  CompletionStage<?> leave() {
    announcer.tell(SlotAnnouncer.Signal.LEAVING, ActorRef.noSender());
    return CoordinatedShutdown.get(system).runAll(CoordinatedShutdown.clusterLeavingReason());
  }

  private static ActorSystemSetup setup(NodeSettings settings, String nonce) {
    SSLContext tls = settings.tls();
    Config addresses =
        ConfigFactory.parseMap(
            Map.of(
                "pekko.remote.artery.canonical.hostname",
                settings.address().host(),
                "pekko.remote.artery.canonical.port",
                settings.address().port(),
                "pekko.remote.artery.bind.hostname",
                settings.bindHost(),
                "pekko.remote.artery.transport",
                tls == null ? "tcp" : "tls-tcp",
                FormatChecker.KEY,
                settings.storeFormat(),
                NonceChecker.KEY,
                nonce));
    Config config =
        addresses.withFallback(ConfigFactory.parseResources(Membership.class, "node.conf"));
    ActorSystemSetup setup =
        ActorSystemSetup.create(BootstrapSetup.create(ConfigFactory.load(config)));
    return tls == null
        ? setup
        : setup.and(SSLEngineProviderSetup.create(unused -> new MutualTls(tls)));
  }
}
