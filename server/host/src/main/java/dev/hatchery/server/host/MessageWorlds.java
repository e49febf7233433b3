package dev.hatchery.server.host;

import dev.hatchery.server.host.context.HostContext;
import dev.hatchery.server.host.writer.WorldInstance;
import dev.hatchery.server.store.WorldStore;
import dev.hatchery.server.store.messages.Channel;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/**
 * What delivering messages needs of a host: its stores, and the worlds served here. Thread-safe.
 */
public final class MessageWorlds {
  private final WorldRegistry registry;
  private final List<WorldStore> stores;
  private final HostContext context;
  private final Predicate<String> owned;

  MessageWorlds(
      WorldRegistry registry,
      List<WorldStore> stores,
      HostContext context,
      Predicate<String> owned) {
    this.registry = registry;
    this.stores = stores;
    this.context = context;
    this.owned = owned;
  }

  public HostContext context() {
    return context;
  }

  /** The server's store, and any other in which it keeps worlds off the disk. */
  public List<WorldStore> stores() {
    return stores;
  }

  /** Whether this server answers for a world, though it may not be serving it. */
  public boolean owns(String name) {
    return owned.test(name);
  }

  /** Whether a lone server has that world, in either store. In a cluster only the store knows. */
  public boolean isKnownHere(String name, long id) {
    return id != Channel.UNKNOWN && context.outboxes().idOf(name) == id;
  }

  /** The world of that name and id, if it is being served here. */
  public Optional<WorldInstance> served(String name, long id) {
    return Optional.ofNullable(registry.get(name))
        .flatMap(HostedWorld::instance)
        .filter(instance -> instance.storage().lease().worldId() == id);
  }

  /** A world that another node made is loaded by its owner only once something needs it. */
  public CompletableFuture<?> load(String name) {
    return context.node() == null ? CompletableFuture.completedFuture(name) : registry.load(name);
  }
}
