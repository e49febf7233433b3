package dev.hatchery.server.host.idempotency;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.server.config.Limit;
import dev.hatchery.server.config.ServerLimits;
import dev.hatchery.server.host.model.Caller;
import dev.hatchery.server.host.model.StoredReply;
import dev.hatchery.server.host.threads.Futures;
import dev.hatchery.server.store.Receipt;
import dev.hatchery.server.store.WorldStore;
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
public final class IdempotentRequests {
  /** Stands where the status would, in the receipt of an unfinished run. */
  private static final int UNDERWAY = 0;

  private record Attempt(Caller.Key key, CompletableFuture<StoredReply> reply) {}

  private final List<WorldStore> stores;
  private final long keepMillis;
  private final Map<Receipt.Id, Attempt> attempts = new ConcurrentHashMap<>();

  public IdempotentRequests(List<WorldStore> stores, ServerLimits limits) {
    this.stores = stores;
    this.keepMillis = TimeUnit.SECONDS.toMillis(limits.getInt(Limit.KEY_SECONDS));
  }

  public <T> CompletableFuture<StoredReply> once(
      String world,
      Caller caller,
      Function<T, StoredReply> render,
      Function<ReceiptIssuer<T>, CompletableFuture<T>> write) {
    Caller.Key key = caller.key();
    if (key == null) {
      return new ReplyIssuer<>(render).await(write);
    }
    Receipt.Id id = new Receipt.Id(world, caller.subject(), key.value());
    Attempt attempt = new Attempt(key, new CompletableFuture<>());
    Attempt earlier = attempts.putIfAbsent(id, attempt);
    if (earlier != null) {
      requireSameRequest(earlier.key().fingerprint(), key);
      return earlier.reply().copy();
    }
    CompletableFuture<StoredReply> reply =
        CompletableFuture.completedFuture(id)
            .thenCompose(same -> repeatOrWrite(id, key, render, write))
            .whenComplete((result, failure) -> attempts.remove(id));
    Futures.pipe(reply, attempt.reply());
    return reply;
  }

  private <T> CompletableFuture<StoredReply> repeatOrWrite(
      Receipt.Id id,
      Caller.Key key,
      Function<T, StoredReply> render,
      Function<ReceiptIssuer<T>, CompletableFuture<T>> write) {
    long now = System.currentTimeMillis();
    Optional<Receipt> found =
        stores.stream()
            .flatMap(store -> store.receipt(id).stream())
            .filter(receipt -> receipt.expiresMillis() > now)
            .findFirst();
    ReceiptIssuer.RunProgress progress = null;
    if (found.isPresent()) {
      ByteBuffer in = ByteBuffer.wrap(found.get().bytes());
      requireSameRequest(take(in, in.getShort()), key);
      int status = in.getShort();
      if (status != UNDERWAY) {
        return CompletableFuture.completedFuture(new StoredReply(status, take(in, in.remaining())));
      }
      progress = new ReceiptIssuer.RunProgress(in.getLong(), in.getLong());
    }
    return new KeyedIssuer<>(id, key, render, progress).await(write);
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
  private static class ReplyIssuer<T> implements ReceiptIssuer<T> {
    private final Function<T, StoredReply> render;
    private volatile @Nullable StoredReply reply;

    ReplyIssuer(Function<T, StoredReply> render) {
      this.render = render;
    }

    final CompletableFuture<StoredReply> await(
        Function<ReceiptIssuer<T>, CompletableFuture<T>> write) {
      return write.apply(this).thenApply(result -> requireNonNull(reply));
    }

    @Override
    public final @Nullable Receipt receiptFor(T result) {
      StoredReply rendered = render.apply(result);
      reply = rendered;
      return receipt(rendered.status(), rendered.body());
    }

    @Nullable Receipt receipt(int status, byte[] body) {
      return null;
    }
  }

  private final class KeyedIssuer<T> extends ReplyIssuer<T> {
    private final Receipt.Id id;
    private final Caller.Key key;
    private final ReceiptIssuer.@Nullable RunProgress resumed;

    KeyedIssuer(
        Receipt.Id id,
        Caller.Key key,
        Function<T, StoredReply> render,
        ReceiptIssuer.@Nullable RunProgress resumed) {
      super(render);
      this.id = id;
      this.key = key;
      this.resumed = resumed;
    }

    @Override
    public Receipt mark(RunProgress progress) {
      ByteBuffer body = ByteBuffer.allocate(2 * Long.BYTES);
      return receipt(
          UNDERWAY, body.putLong(progress.firstTick()).putLong(progress.ticks()).array());
    }

    @Override
    public ReceiptIssuer.@Nullable RunProgress resumed() {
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
