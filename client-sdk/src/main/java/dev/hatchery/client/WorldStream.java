package dev.hatchery.client;

import static dev.hatchery.client.Futures.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/**
 * One WebSocket to a world, which carries any number of mirrors and pipelined writes. It reconnects
 * by itself, until it is closed or the server turns it away.
 *
 * <p>Writes are applied in the order of the calls, and need not wait for each other. They are never
 * sent twice: one that a lost connection leaves unanswered fails with an {@link
 * UnknownOutcomeException}, and one made while the stream reconnects with a {@link
 * ConnectionException}. After the stream has ended, that exception's cause says why. Their futures
 * complete on the thread that calls the mirrors' listeners, so a listener must not wait for one.
 */
public final class WorldStream implements AutoCloseable {
  static final int MAX_UNANSWERED = 10_000;

  final Network network;

  /** Handles what the server sends, and owns the mirrors' contents. */
  final SerialExecutor callbacks;

  private final String path;
  private final CompletableFuture<WorldStream> opened = new CompletableFuture<>();
  private final CompletableFuture<Void> ended = new CompletableFuture<>();

  private final List<Consumer<ClockChange>> clockListeners = new CopyOnWriteArrayList<>();
  private volatile OptionalDouble hz = OptionalDouble.empty();

  // Guarded by this, which is never held while users' code runs.
  private final Map<String, Mirror> mirrors = new LinkedHashMap<>();
  private final Map<Long, CompletableFuture<JsonNode>> unanswered = new HashMap<>();
  private @Nullable Socket socket;
  private @Nullable RuntimeException endedBy;
  private long lastRef;
  private long lastSent;

  private WorldStream(Network network, String path) {
    this.network = network;
    this.path = path;
    this.callbacks = new SerialExecutor(network);
  }

  static CompletableFuture<WorldStream> open(Network network, String path) {
    WorldStream stream = new WorldStream(network, path);
    network.guard(stream.ended, stream::close);
    Futures.then(stream.opened, unused -> {}, failure -> stream.close());
    stream.connect(new Backoff());
    return stream.opened;
  }

  /** Subscribes, and returns once the mirror holds its first state. */
  public Mirror mirror(Subscription subscription) {
    requireOutsideListener();
    return await(mirrorAsync(subscription));
  }

  /** Subscribes. The future completes once the mirror holds its first state. */
  public CompletableFuture<Mirror> mirrorAsync(Subscription subscription) {
    Mirror mirror;
    synchronized (this) {
      if (endedBy != null) {
        return refusedAfterEnd(endedBy);
      }
      mirror = new Mirror(this, subscription);
      subscribeAnew(mirror);
    }
    return mirror.loaded();
  }

  /** Applies a batch. */
  public CompletableFuture<BatchResult> batch(Batch batch) {
    return request("batch", batch.members())
        .thenApply(reply -> Json.reply(reply, BatchResult.class));
  }

  /** Queues an event for the next tick. A player may send those that its views list. */
  public CompletableFuture<Void> emit(String name, Object data) {
    return request("emit", Members.of("name", name).with("data", data)).thenAccept(reply -> {});
  }

  /**
   * Sends an event, and gives what its handler returned, once a tick has handled it; a JSON null if
   * that was nothing. Later writes do not wait for it. After {@code world.reject} it fails with a
   * {@link ConflictException} whose code is {@code rejected}, and whose problem's detail is the
   * message.
   */
  public CompletableFuture<JsonNode> call(String name, Object data) {
    return request("call", Members.of("name", name).with("data", data))
        .thenApply(reply -> Json.tree(reply.get("value")));
  }

  /** As {@link #call(String, Object)}, with the answer as a record, bean or plain value. */
  public <T> CompletableFuture<T> call(String name, Object data, Class<T> type) {
    return call(name, data).thenApply(value -> Json.data(value, type));
  }

  /**
   * The number of the latest {@code emit} or {@code call}, to compare with {@link Frame#ack}. They
   * rise, with gaps.
   */
  public synchronized long lastSent() {
    return lastSent;
  }

  /** Tells a listener when the world's clock starts, stops or changes its rate, while connected. */
  public WorldStream onClock(Consumer<ClockChange> listener) {
    clockListeners.add(listener);
    return this;
  }

  /** The world's ticks a second, as the latest snapshot or change of the clock gave them. */
  public OptionalDouble hz() {
    return hz;
  }

  /** Runs ticks. */
  public CompletableFuture<TickResult> tick(int count) {
    return tick(Ticks.count(count));
  }

  /** Runs ticks with options. With ops and paths to collect, it is one step of an environment. */
  public CompletableFuture<TickResult> tick(Ticks ticks) {
    return request("tick", ticks.members).thenApply(reply -> Json.reply(reply, TickResult.class));
  }

  /** Whether the socket is open at this moment. */
  public synchronized boolean isConnected() {
    return socket != null;
  }

  /** Closes the socket and its mirrors. */
  @Override
  public void close() {
    end(null);
  }

  private CompletableFuture<JsonNode> request(String type, Members members) {
    CompletableFuture<JsonNode> reply = new CompletableFuture<>();
    long ref;
    synchronized (this) {
      if (endedBy != null) {
        return refusedAfterEnd(endedBy);
      }
      if (socket == null || unanswered.size() >= MAX_UNANSWERED) {
        String why =
            socket == null
                ? "the stream is not connected"
                : MAX_UNANSWERED + " writes are unanswered";
        return CompletableFuture.failedFuture(new ConnectionException("not sent: " + why, null));
      }
      ref = ++lastRef;
      lastSent = type.equals("emit") || type.equals("call") ? ref : lastSent;
      unanswered.put(ref, reply);
      send(Members.of("type", type).with("ref", ref).with(members));
    }
    Duration timeout = network.settings.timeout();
    Runnable cancelTimer =
        network.after(
            timeout,
            () ->
                abandon(
                    ref,
                    new ConnectionException("no answer in " + timeout.toMillis() + " ms", null)));
    Futures.whenDone(reply, cancelTimer);
    return reply;
  }

  private static <T> CompletableFuture<T> refusedAfterEnd(RuntimeException cause) {
    return CompletableFuture.failedFuture(
        new ConnectionException("not sent: " + cause.getMessage(), cause));
  }

  /** Sends if connected. Every subscription is sent again on each new socket. */
  private synchronized void send(Members message) {
    if (socket != null) {
      socket.send(Json.bytes(message));
    }
  }

  synchronized void resubscribe(Mirror mirror) {
    if (mirrors.containsKey(mirror.sub)) {
      send(mirror.subscribeMessage(false));
    }
  }

  /**
   * Resumes a subscription that was refused, on the callback thread. A later request may have
   * opened it after all, so it takes a new name: deltas that are on their way must not be applied
   * beside the one from its cursor.
   */
  synchronized void resume(String refusedSub) {
    Mirror mirror = mirrors.get(refusedSub);
    if (mirror != null) {
      unsubscribe(mirror);
      subscribeAnew(mirror);
    }
  }

  private synchronized void subscribeAnew(Mirror mirror) {
    mirror.sub = Long.toString(++lastRef);
    mirrors.put(mirror.sub, mirror);
    send(mirror.subscribeMessage(true));
  }

  synchronized void unsubscribe(Mirror mirror) {
    if (mirrors.remove(mirror.sub) != null) {
      send(Members.of("type", "unsubscribe").with("sub", mirror.sub));
    }
  }

  void requireOutsideListener() {
    if (callbacks.isCurrentThread()) {
      throw new IllegalStateException("a listener cannot wait for its own stream");
    }
  }

  private synchronized @Nullable CompletableFuture<JsonNode> takeUnanswered(long ref) {
    return unanswered.remove(ref);
  }

  private synchronized @Nullable Mirror mirrorOf(String sub) {
    return mirrors.get(sub);
  }

  private void abandon(long ref, RuntimeException cause) {
    CompletableFuture<JsonNode> reply = takeUnanswered(ref);
    if (reply != null) {
      reply.completeExceptionally(
          new UnknownOutcomeException("a write on the stream", null, cause));
    }
  }

  private void disconnect(RuntimeException cause) {
    List<Long> lost;
    synchronized (this) {
      if (socket != null) {
        socket.close();
        socket = null;
      }
      lost = unanswered.keySet().stream().sorted().toList();
    }
    lost.forEach(ref -> abandon(ref, cause));
  }

  /** Ends the stream for good: by {@code failure}, or by its user if there is none. */
  private void end(@Nullable RuntimeException failure) {
    RuntimeException cause =
        failure != null ? failure : new ConnectionException("the stream is closed", null);
    List<Mirror> open;
    synchronized (this) {
      if (endedBy == null) {
        endedBy = cause;
      }
      ended.complete(null);
      open = new ArrayList<>(mirrors.values());
      mirrors.clear();
    }
    disconnect(cause);
    open.forEach(mirror -> mirror.end(failure));
    opened.completeExceptionally(cause);
  }

  private void connect(Backoff backoff) {
    if (ended.isDone()) {
      return;
    }
    Address address = network.address();
    try {
      Socket.open(network, address, path, new Attempt(address, backoff), callbacks);
    } catch (RuntimeException e) {
      end(e);
    } catch (Throwable e) {
      end(Tasks.failure(e));
    }
  }

  /** Listens to one socket, on the callback thread. */
  private final class Attempt implements Socket.Listener {
    private final Address address;
    private Backoff backoff;

    Attempt(Address address, Backoff backoff) {
      this.address = address;
      this.backoff = backoff;
    }

    @Override
    public void opened(Socket fresh) {
      synchronized (WorldStream.this) {
        if (ended.isDone()) {
          fresh.close();
          return;
        }
        socket = fresh;
        mirrors.values().forEach(mirror -> send(mirror.subscribeMessage(true)));
      }
      // Not on this thread, so that what follows the future may wait for the stream.
      network.execute(() -> opened.complete(WorldStream.this));
    }

    @Override
    public void received(byte[] content, boolean packed) {
      backoff = new Backoff();
      JsonNode message = packed ? PackedMessage.read(content, this::heldBy) : Json.parse(content);
      if (message.has("hz")) {
        hz = OptionalDouble.of(message.path("hz").asDouble());
      }
      if (message.path("type").asText().equals("clock")) {
        ClockChange clock = Json.reply(message, ClockChange.class);
        clockListeners.forEach(each -> SerialExecutor.runReporting(() -> each.accept(clock)));
        return;
      }
      Mirror mirror = mirrorOf(message.path("sub").asText());
      if (mirror != null) {
        mirror.receive(message);
        return;
      }
      // Read before the write is taken, so that the stream's end fails it if this throws.
      ProblemException failure =
          message.path("type").asText().equals("error") ? ProblemException.read(message) : null;
      CompletableFuture<JsonNode> reply = takeUnanswered(message.path("ref").asLong());
      if (reply != null && failure != null) {
        reply.completeExceptionally(
            failure.problem().status() == 503
                ? new UnknownOutcomeException("a write on the stream", null, failure)
                : failure);
      } else if (reply != null) {
        reply.complete(message);
      }
    }

    private @Nullable LongFunction<JsonNode> heldBy(String sub) {
      Mirror mirror = mirrorOf(sub);
      return mirror == null ? null : mirror::dataOf;
    }

    @Override
    public void ended(HatcheryException reason) {
      if (ended.isDone()) {
        return;
      }
      disconnect(reason);
      Duration pause = backoff.next(Duration.ZERO);
      boolean passing =
          reason instanceof UnavailableException
              || (reason instanceof ConnectionException
                  && !(reason.getCause() instanceof SSLHandshakeException));
      if (passing && (opened.isDone() || backoff.fits(pause, network.settings.retryFor()))) {
        network.avoid(address);
        network.after(pause, () -> connect(backoff));
      } else {
        end(reason);
      }
    }
  }
}
