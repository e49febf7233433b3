package dev.hatchery.server.host.idempotency;

import dev.hatchery.server.host.model.Caller;
import dev.hatchery.server.host.model.Reply;
import dev.hatchery.server.host.threads.Futures;
import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.server.config.Limit;
import dev.hatchery.server.config.ServerLimits;
import dev.hatchery.server.store.Receipt;
import dev.hatchery.server.store.Store;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Makes a keyed request take effect once. Thread-safe.
 *
 * <p>A key is held here from before the store is asked about it until its write is durable or has
 * failed, so two attempts can never both find it unused. The store is asked on the caller's thread,
 * which keeps writers from waiting for it.
 */
public final class Receipts {
  /** Stands where the status would, in the receipt of an unfinished run. */
  private static final int UNDERWAY = 0;

  private record Attempt(Caller.Key key, CompletableFuture<Reply> reply) {}

  private final List<Store> stores;
  private final long keepMillis;
  private final Map<Receipt.Id, Attempt> attempts = new ConcurrentHashMap<>();

  public Receipts(List<Store> stores, ServerLimits limits) {
    this.stores = stores;
    this.keepMillis = TimeUnit.SECONDS.toMillis(limits.getInt(Limit.KEY_SECONDS));
  }

  public <T> CompletableFuture<Reply> once(
      String world,
      Caller caller,
      Function<T, Reply> render,
      Function<Ticket<T>, CompletableFuture<T>> write) {
    Caller.Key key = caller.key();
    if (key == null) {
      return new ReplyTicket<>(render).await(write);
    }
    Receipt.Id id = new Receipt.Id(world, caller.subject(), key.value());
    Attempt attempt = new Attempt(key, new CompletableFuture<>());
    Attempt earlier = attempts.putIfAbsent(id, attempt);
    if (earlier != null) {
      requireSameRequest(earlier.key().fingerprint(), key);
      return earlier.reply().copy();
    }
    CompletableFuture<Reply> reply =
        CompletableFuture.completedFuture(id)
            .thenCompose(same -> repeatOrWrite(id, key, render, write))
            .whenComplete((result, failure) -> attempts.remove(id));
    Futures.pipe(reply, attempt.reply());
    return reply;
  }

  private <T> CompletableFuture<Reply> repeatOrWrite(
      Receipt.Id id,
      Caller.Key key,
      Function<T, Reply> render,
      Function<Ticket<T>, CompletableFuture<T>> write) {
    long now = System.currentTimeMillis();
    Optional<Receipt> found =
        stores.stream()
            .flatMap(store -> store.receipt(id).stream())
            .filter(receipt -> receipt.expiresMillis() > now)
            .findFirst();
    Ticket.Underway underway = null;
    if (found.isPresent()) {
      ByteBuffer in = ByteBuffer.wrap(found.get().bytes());
      requireSameRequest(take(in, in.getShort()), key);
      int status = in.getShort();
      if (status != UNDERWAY) {
        return CompletableFuture.completedFuture(new Reply(status, take(in, in.remaining())));
      }
      underway = new Ticket.Underway(in.getLong(), in.getLong());
    }
    return new KeyedTicket<>(id, key, render, underway).await(write);
  }

  private static void requireSameRequest(byte[] fingerprint, Caller.Key key) {
    if (!Arrays.equals(fingerprint, key.fingerprint())) {
      throw new HatcheryException(
          ErrorCode.CONFLICT, "this Idempotency-Key has been used for a different request");
    }
  }

  private static byte[] take(ByteBuffer in, int length) {
    byte[] bytes = new byte[length];
    in.get(bytes);
    return bytes;
  }

  /** Renders the reply on the thread that does the write, so that no other world waits for it. */
  private static class ReplyTicket<T> implements Ticket<T> {
    private final Function<T, Reply> render;
    private volatile @Nullable Reply reply;

    ReplyTicket(Function<T, Reply> render) {
      this.render = render;
    }

    final CompletableFuture<Reply> await(Function<Ticket<T>, CompletableFuture<T>> write) {
      return write.apply(this).thenApply(result -> requireNonNull(reply));
    }

    @Override
    public final @Nullable Receipt redeem(T result) {
      Reply rendered = render.apply(result);
      reply = rendered;
      return receipt(rendered.status(), rendered.body());
    }

    @Nullable Receipt receipt(int status, byte[] body) {
      return null;
    }
  }

  private final class KeyedTicket<T> extends ReplyTicket<T> {
    private final Receipt.Id id;
    private final Caller.Key key;
    private final Ticket.@Nullable Underway resumed;

    KeyedTicket(
        Receipt.Id id,
        Caller.Key key,
        Function<T, Reply> render,
        Ticket.@Nullable Underway resumed) {
      super(render);
      this.id = id;
      this.key = key;
      this.resumed = resumed;
    }

    @Override
    public Receipt mark(Underway underway) {
      ByteBuffer body = ByteBuffer.allocate(2 * Long.BYTES);
      return receipt(
          UNDERWAY, body.putLong(underway.firstTick()).putLong(underway.ticks()).array());
    }

    @Override
    public Ticket.@Nullable Underway resumed() {
      return resumed;
    }

    @Override
    Receipt receipt(int status, byte[] body) {
      byte[] fingerprint = key.fingerprint();
      ByteBuffer out = ByteBuffer.allocate(2 * Short.BYTES + fingerprint.length + body.length);
      out.putShort((short) fingerprint.length).put(fingerprint).putShort((short) status).put(body);
      return new Receipt(id, System.currentTimeMillis() + keepMillis, out.array());
    }
  }
}
