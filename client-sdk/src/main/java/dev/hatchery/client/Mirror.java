package dev.hatchery.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A live local copy of part of a world. It moves a whole tick at a time, and after a lost
 * connection it resumes by itself.
 *
 * <p>Listeners are called one at a time, off the network thread, after an update has been applied
 * whole: first left, then entered, changed, events and frame. If they are slow, updates are merged.
 * What a listener throws goes to the thread's handler for uncaught exceptions.
 */
public final class Mirror implements AutoCloseable {
  private static final Duration PAUSE_WHEN_BUSY = Duration.ofSeconds(1);

  /** The name of its subscription. The stream sets it, under its lock. */
  volatile String sub = "";

  private final WorldStream stream;
  private final Replica replica = new Replica();
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private final Set<Waiter> waiters = ConcurrentHashMap.newKeySet();
  private volatile Subscription subscription;
  private volatile @Nullable RuntimeException endedBy;

  // The listeners. The stream's callback thread owns them.
  private final List<Consumer<Entity>> left = new ArrayList<>();
  private final List<Consumer<Entity>> entered = new ArrayList<>();
  private final List<Consumer<Replica.Replacement>> changed = new ArrayList<>();
  private final List<Consumer<Event>> events = new ArrayList<>();
  private final List<Consumer<Frame>> frames = new ArrayList<>();

  /**
   * @param inTurn completes once the listeners that were added before it have been set up
   */
  private record Waiter(
      Predicate<Frame> condition,
      CompletableFuture<Void> inTurn,
      CompletableFuture<Frame> result) {}

  Mirror(WorldStream stream, Subscription subscription) {
    this.stream = stream;
    this.subscription = subscription;
  }

  /** What it holds now. */
  public Frame frame() {
    return replica.frame();
  }

  /** What looks like a mistake in its subscription's {@code where}. */
  public List<String> warnings() {
    return replica.warnings();
  }

  /** Waits until it has reached this tick or a later one. */
  public Frame awaitTick(long tick) {
    return await(frame -> frame.tick() >= tick);
  }

  /**
   * Waits until it has reached this {@code seq} or a later one. A write between ticks moves a
   * mirror only if it changes what the mirror holds.
   */
  public Frame awaitSeq(long seq) {
    return await(frame -> frame.seq() >= seq);
  }

  /**
   * Waits for a frame that meets a condition. By then the listeners have been told of it.
   *
   * @throws HatcheryException if the client's timeout passes first, or the mirror ends
   */
  public Frame await(Predicate<Frame> condition) {
    stream.requireOutsideListener();
    return Futures.await(when(condition));
  }

  /** As {@link #await}, but as a future. */
  public CompletableFuture<Frame> when(Predicate<Frame> condition) {
    Waiter waiter = new Waiter(condition, new CompletableFuture<>(), new CompletableFuture<>());
    waiters.add(waiter);
    Duration timeout = stream.network.settings.timeout();
    Runnable cancelTimer =
        stream.network.after(
            timeout,
            () ->
                waiter
                    .result()
                    .completeExceptionally(
                        new ConnectionException(
                            "after " + timeout.toMillis() + " ms the mirror is still at " + frame(),
                            null)));
    Futures.whenDone(
        waiter.result(),
        () -> {
          waiters.remove(waiter);
          cancelTimer.run();
        });
    RuntimeException cause = endedBy;
    if (cause != null) {
      waiter.result().completeExceptionally(cause);
    } else {
      stream.callbacks.execute(
          () -> {
            waiter.inTurn().complete(null);
            check(waiter);
          });
    }
    return waiter.result();
  }

  /** Tells a listener of each entity that is held now, and then of each that enters. */
  public Mirror onEntered(Consumer<Entity> listener) {
    stream.callbacks.execute(
        () -> {
          tell(frame().entities(), listener);
          entered.add(listener);
        });
    return this;
  }

  /** Tells a listener of each entity that changes: as it was, and as it is. */
  public Mirror onChanged(BiConsumer<Entity, Entity> listener) {
    return listen(changed, change -> listener.accept(change.before(), change.after()));
  }

  /** Tells a listener of each entity that is deleted or stops matching, as it last was. */
  public Mirror onLeft(Consumer<Entity> listener) {
    return listen(left, listener);
  }

  /** Tells a listener of each event that scripts emit. */
  public Mirror onEvent(Consumer<Event> listener) {
    return listen(events, listener);
  }

  /** Gives a listener the frame after each update. Making one copies the mirror's index. */
  public Mirror onFrame(Consumer<Frame> listener) {
    return listen(frames, listener);
  }

  /** Holds something else from now on, such as another area. Listeners hear of the difference. */
  public void switchTo(Subscription replacement) {
    subscription = replacement;
    stream.resubscribe(this);
  }

  /** The socket under it, on which a player sends its events. */
  public WorldStream stream() {
    return stream;
  }

  /**
   * Completes when it is closed, and fails when it cannot go on: its world was deleted, its token
   * was refused, or its subscription failed.
   */
  public CompletableFuture<Void> ended() {
    return ended.copy();
  }

  /** Stops following the world. {@link #frame()} keeps the last state. */
  @Override
  public void close() {
    end(null);
  }

  CompletableFuture<Mirror> loaded() {
    CompletableFuture<Mirror> loaded = new CompletableFuture<>();
    // Not on the callback thread, so that what follows the future may wait for the mirror.
    Futures.then(
        when(frame -> true),
        frame -> stream.network.execute(() -> loaded.complete(this)),
        loaded::completeExceptionally);
    stream.network.guard(
        loaded,
        () -> loaded.completeExceptionally(new ConnectionException("the client is closed", null)));
    Futures.then(loaded, unused -> {}, failure -> close());
    return loaded;
  }

  Members subscribeMessage(boolean resume) {
    Members message = Members.of("type", "subscribe").with("sub", sub).with(subscription.members);
    String cursor = replica.cursor();
    return resume && cursor != null ? message.with("cursor", cursor) : message;
  }

  /** What a packed delta's edit of this entity applies to. */
  JsonNode dataOf(long id) {
    return replica.held(id).json().path("data");
  }

  /** Handles a message of its subscription, on the callback thread. */
  void receive(JsonNode message) {
    try {
      switch (message.path("type").asText()) {
        case "snapshot" -> publish(replica.applySnapshot(message));
        case "delta" -> publish(replica.applyDelta(message));
        case "error" -> throw ProblemException.read(message);
        default -> {}
      }
    } catch (UnavailableException e) {
      String refused = sub;
      stream.network.after(
          PAUSE_WHEN_BUSY, () -> stream.callbacks.execute(() -> stream.resume(refused)));
    } catch (HatcheryException e) {
      end(e);
    }
  }

  void end(@Nullable RuntimeException failure) {
    RuntimeException cause =
        failure != null ? failure : new ConnectionException("the mirror is closed", null);
    endedBy = cause;
    stream.unsubscribe(this);
    waiters.forEach(waiter -> waiter.result().completeExceptionally(cause));
    if (failure == null) {
      ended.complete(null);
    } else {
      ended.completeExceptionally(failure);
    }
  }

  private <T> Mirror listen(List<Consumer<T>> listeners, Consumer<T> listener) {
    stream.callbacks.execute(() -> listeners.add(listener));
    return this;
  }

  private void publish(Replica.@Nullable Update update) {
    if (update == null) {
      return;
    }
    left.forEach(listener -> tell(update.left(), listener));
    entered.forEach(listener -> tell(update.entered(), listener));
    changed.forEach(listener -> tell(update.changed(), listener));
    events.forEach(listener -> tell(update.events(), listener));
    frames.forEach(listener -> tell(List.of(frame()), listener));
    waiters.forEach(this::check);
  }

  private <T> void tell(List<T> items, Consumer<T> listener) {
    for (T item : items) {
      if (endedBy == null) {
        SerialExecutor.runReporting(() -> listener.accept(item));
      }
    }
  }

  private void check(Waiter waiter) {
    if (replica.cursor() == null) {
      return;
    }
    try {
      Frame frame = frame();
      if (waiter.condition().test(frame)) {
        Futures.whenDone(waiter.inTurn(), () -> waiter.result().complete(frame));
      }
    } catch (Throwable e) {
      waiter.result().completeExceptionally(e);
    }
  }
}
