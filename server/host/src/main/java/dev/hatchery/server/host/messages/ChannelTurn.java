package dev.hatchery.server.host.messages;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.hatchery.engine.command.Message;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.error.Wording;
import dev.hatchery.engine.json.MessageCodec;
import dev.hatchery.server.host.MessageWorlds;
import dev.hatchery.server.host.log.CommitBatch;
import dev.hatchery.server.host.rooms.RoomService;
import dev.hatchery.server.host.writer.Delivery;
import dev.hatchery.server.host.writer.WorldInstance;
import dev.hatchery.server.store.Receipt;
import dev.hatchery.server.store.WorldStore;
import dev.hatchery.server.store.messages.Backlog;
import dev.hatchery.server.store.messages.Channel;
import dev.hatchery.server.store.messages.Settlement;
import dev.hatchery.server.store.messages.StoredMessage;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One attempt to move the first messages of a backlog: into their receiver, or, if they will never
 * get there, into their sender's log. For the messages' thread, on which it waits for the store.
 */
final class ChannelTurn {
  private static final Logger LOG = LoggerFactory.getLogger(ChannelTurn.class);
  private static final String DAMAGED = "it was damaged in the store";
  private static final Duration RECEIPT_LIFETIME = Duration.ofDays(1);

  /** Several, since finding the next turn takes time in the size of all backlogs. */
  private static final int MAX_PAGES = 8;

  private final MessageWorlds worlds;
  private final RoomService rooms;
  private final Executor thread;
  private final WorldStore store;
  private final Backlog backlog;
  private final Channel channel;
  private final boolean hasSender;
  private final boolean undeliverable;

  ChannelTurn(
      MessageWorlds worlds, RoomService rooms, Executor thread, WorldStore store, Backlog backlog) {
    this.worlds = worlds;
    this.rooms = rooms;
    this.thread = thread;
    this.store = store;
    this.backlog = backlog;
    channel = backlog.channel();
    hasSender = backlog.hasSender();
    boolean hasReceiver =
        backlog.hasReceiver() || worlds.isKnownHere(backlog.receiver(), channel.receiverId());
    undeliverable = backlog.refused() || !hasReceiver;
  }

  /** The world whose owner takes this turn. */
  String world() {
    return undeliverable ? backlog.sender() : backlog.receiver();
  }

  boolean isForThisServer() {
    return worlds.owns(world());
  }

  /** Says whether any message moved. */
  CompletableFuture<Boolean> run() {
    return movePages(Math.min(MAX_PAGES, backlog.count()));
  }

  private CompletableFuture<Boolean> movePages(long most) {
    return most == 1
        ? movePage()
        : movePage()
            .thenComposeAsync(
                moved ->
                    moved ? movePages(most - 1).thenApply(more -> true) : completedFuture(false),
                thread);
  }

  private CompletableFuture<Boolean> movePage() {
    if (undeliverable && !hasSender) {
      return report(null);
    }
    // The instance comes before the page. It has the world's lease, so for as long as it can commit
    // nobody else delivers these, and all that earlier holders delivered is gone from the page.
    Optional<WorldInstance> instance =
        worlds.served(world(), undeliverable ? channel.senderId() : channel.receiverId());
    if (instance.isEmpty()) {
      return worlds.load(world()).thenApply(loaded -> false);
    }
    return undeliverable ? report(instance.get()) : deliver(instance.get());
  }

  private CompletableFuture<Boolean> deliver(WorldInstance receiver) {
    List<StoredMessage> page = store.messages(channel, /* refused= */ false);
    List<Delivery.Item> events = new ArrayList<>();
    for (StoredMessage stored : page) {
      Message message = decode(stored);
      if (message instanceof Message.Send send) {
        events.add(new Delivery.Item(stored, send));
      } else if (!events.isEmpty()) {
        break;
      } else if (message instanceof Message.Open open) {
        return open(receiver, stored, open);
      } else {
        return completedFuture(settle(List.of(stored.refused(DAMAGED))));
      }
    }
    if (events.isEmpty()) {
      return completedFuture(false);
    }
    // No outbox bounds what deleted worlds have left, so that must not pile up.
    Delivery delivery = new Delivery(events, /* mayWait= */ hasSender);
    return receiver.storage().store() == store
        ? receiver.deliver(delivery, CommitBatch::settle).thenApply(settled -> !settled.isEmpty())
        : deliverToOtherStore(receiver, delivery);
  }

  /**
   * No transaction spans two stores. So the receiver commits how far it has got, as a receipt, and
   * the messages are settled afterwards.
   */
  private CompletableFuture<Boolean> deliverToOtherStore(
      WorldInstance receiver, Delivery delivery) {
    // No caller has the empty subject.
    Receipt.Id id = new Receipt.Id(backlog.receiver(), "", "from " + channel.senderId());
    long reached =
        receiver
            .storage()
            .store()
            .receipt(id)
            .map(it -> ByteBuffer.wrap(it.bytes()).getLong())
            .orElse(-1L);
    List<Settlement> taken =
        delivery.items().stream()
            .map(item -> item.stored().removed())
            .filter(each -> each.number() <= reached)
            .toList();
    if (!taken.isEmpty()) {
      return completedFuture(settle(taken));
    }
    return receiver
        .deliver(delivery, (batch, settled) -> batch.keep(receipt(id, settled)))
        .thenApplyAsync(this::settle, thread);
  }

  private static Receipt receipt(Receipt.Id id, List<Settlement> settled) {
    long last = settled.get(settled.size() - 1).number();
    return new Receipt(
        id,
        System.currentTimeMillis() + RECEIPT_LIFETIME.toMillis(),
        ByteBuffer.allocate(Long.BYTES).putLong(last).array());
  }

  /** The room is made once for the message's key, so this may be repeated until it is settled. */
  private CompletableFuture<Boolean> open(
      WorldInstance pattern, StoredMessage stored, Message.Open open) {
    String key = channel.senderId() + "/" + stored.number();
    return pattern
        .whenCurrent(pattern::snapshot)
        .thenComposeAsync(
            state ->
                Delivery.objection(state.settings(), stored)
                    .map(why -> completedFuture(stored.refused(why)))
                    .orElseGet(
                        () ->
                            rooms
                                .open(open.to(), key, open.subjects(), open.resources())
                                .handle((room, failure) -> outcome(stored, failure))),
            thread)
        .thenApplyAsync(settlement -> settle(List.of(settlement)), thread);
  }

  /** A room does not wait for a place, which its own sender may be holding. */
  private Settlement outcome(StoredMessage stored, @Nullable Throwable failure) {
    if (failure == null) {
      return stored.removed();
    }
    HatcheryException refusal = worlds.context().health().explain(failure);
    if (refusal.code() == ErrorCode.UNAVAILABLE) {
      throw refusal;
    }
    return stored.refused(refusal.problem().detail());
  }

  /** The sender is null if it has been deleted. */
  private CompletableFuture<Boolean> report(@Nullable WorldInstance sender) {
    List<StoredMessage> page = store.messages(channel, backlog.refused());
    if (page.isEmpty()) {
      return completedFuture(false);
    }
    List<String> lines = page.stream().map(ChannelTurn::refusalLine).toList();
    if (sender == null || sender.published().head().summary().closing()) {
      // Its own log goes with it.
      LOG.warn(
          "World '{}' ends with {} message(s) undelivered: {}",
          backlog.sender(),
          lines.size(),
          lines.get(0));
    }
    CompletableFuture<?> printed = sender == null ? completedFuture(lines) : sender.print(lines);
    return printed.thenApplyAsync(
        done -> settle(page.stream().map(StoredMessage::removed).toList()), thread);
  }

  private static String refusalLine(StoredMessage stored) {
    Message message = decode(stored);
    String receiver = Wording.quote(stored.receiver());
    if (message == null) {
      return "a message to " + receiver + " was refused: " + DAMAGED;
    }
    String call =
        message instanceof Message.Send send
            ? "world.send(" + receiver + ", " + Wording.quote(send.event()) + ")"
            : "world.open(" + receiver + ")";
    String absence =
        stored.channel().receiverId() == Channel.UNKNOWN
            ? "there is no world " + receiver
            : "the world " + receiver + " has been deleted";
    return call + " was refused: " + (stored.refusal().isEmpty() ? absence : stored.refusal());
  }

  private boolean settle(List<Settlement> settlements) {
    if (!settlements.isEmpty()) {
      store.settle(settlements);
    }
    return !settlements.isEmpty();
  }

  /** Null if it is damaged. To throw would hold up its channel for good. */
  private static @Nullable Message decode(StoredMessage stored) {
    try {
      return stored.content().length == 0 ? null : MessageCodec.decode(stored.content());
    } catch (HatcheryException unreadable) {
      return null;
    }
  }
}
