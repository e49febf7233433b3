package dev.hatchery.server.host.history;

import dev.hatchery.engine.EngineOptions;
import dev.hatchery.lua.runtime.LuaThreads;
import dev.hatchery.server.host.log.SnapshotCodec;
import dev.hatchery.server.host.log.SummaryCodec;
import dev.hatchery.server.host.model.Moment;
import dev.hatchery.server.host.model.Summary;
import dev.hatchery.server.store.DamagedException;
import dev.hatchery.server.store.StoreException;
import dev.hatchery.server.store.StoredSnapshot;
import dev.hatchery.server.store.StoredWorld;
import dev.hatchery.server.store.WorldStore;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Replays a stored world's whole history against its checksums and hashes. It writes nothing. */
public final class Verifier {
  /**
   * What was found.
   *
   * @param commits how many were replayed
   * @param fault the first thing that is wrong, or null if the world is sound
   * @param hash the hash of the world's latest state, if it is sound
   */
  public record Verdict(
      String world, long commits, int snapshots, @Nullable String hash, @Nullable String fault) {}

  private Verifier() {}

  /** Empty if there is no such world. A server may be using the store meanwhile. */
  public static Optional<Verdict> verify(WorldStore store, String name, EngineOptions options) {
    return LuaThreads.call(
        () -> {
          try {
            return store.find(name).map(world -> replay(store, world, options));
          } catch (DamagedException e) {
            return Optional.of(new Verdict(name, 0, 0, null, e.getMessage()));
          }
        });
  }

  private static Verdict replay(WorldStore store, StoredWorld world, EngineOptions options) {
    Summary head = SummaryCodec.decode(world);
    List<StoredSnapshot> stored = store.snapshots(world.id());
    Timeline timeline = new Timeline(stored);
    Replay.Source source = new Replay.Source(store, world.id(), timeline, options);
    try {
      Replay replay = source.from(timeline.oldest());
      for (StoredSnapshot snapshot : stored.subList(1, stored.size())) {
        replay.runTo(Moment.seq(snapshot.seq())).expectHash(snapshot.hash());
        // A matching hash does not show that the stored bytes load, so load them.
        SnapshotCodec.read(store, snapshot, options);
      }
      replay.runTo(Moment.seq(Math.max(world.seq(), timeline.latest().seq())));
      replay.expectHead(head);
      String hash = replay.world().snapshot().hash();
      return new Verdict(world.name(), replay.steps(), stored.size(), hash, null);
    } catch (DamagedException e) {
      if (store.snapshots(world.id()).containsAll(stored)) {
        throw e;
      }
      throw new StoreException(
          "a server changed the history of '"
              + world.name()
              + "' meanwhile; verify a backup instead");
    }
  }
}
