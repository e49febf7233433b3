package dev.hatchery.server.host.outbox;

import dev.hatchery.server.store.messages.Channel;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToLongFunction;

/** Links the writers of a host to whoever delivers their messages. Thread-safe. */
public final class Outboxes {
  private final Set<MessageOutbox> occupied = ConcurrentHashMap.newKeySet();
  private final ToLongFunction<String> worldIds;
  private volatile Runnable listener = () -> {};

  /** {@code worldIds} must be quick, and gives {@link Channel#UNKNOWN} to leave it to the store. */
  public Outboxes(ToLongFunction<String> worldIds) {
    this.worldIds = worldIds;
  }

  /** Sets who hears, on any thread, that there are new messages in a store. */
  public void listen(Runnable newListener) {
    listener = newListener;
  }

  /** Those that have messages in a store, as far as they know. */
  public List<MessageOutbox> occupied() {
    return List.copyOf(occupied);
  }

  /** The id to which a message for that name goes, or {@link Channel#UNKNOWN}. */
  public long idOf(String world) {
    return worldIds.applyAsLong(world);
  }

  void add(MessageOutbox outbox) {
    occupied.add(outbox);
    listener.run();
  }

  void remove(MessageOutbox outbox) {
    occupied.remove(outbox);
  }
}
