package dev.hatchery.server.rest.http;

import io.javalin.http.Context;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.function.Consumer;
import org.eclipse.jetty.io.EndPoint;
import org.jspecify.annotations.Nullable;

/**
 * Holds a reply back while it is short, so that it goes in one write and can still be replaced by a
 * problem. A longer one is sent as it is made, at the pace of its reader. Owned by one thread.
 */
public final class ReplyStream extends OutputStream {
  private static final int HELD_BYTES = 128 * 1024;
  private static final Duration STALL = Duration.ofSeconds(1);

  private final Context ctx;
  private final Consumer<ReplyStream> beforeStreaming;
  private final ByteArrayOutputStream held = new ByteArrayOutputStream();
  private final MinimumRate rate;
  private @Nullable OutputStream wire;
  private volatile @Nullable EndPoint connection;
  private volatile @Nullable Long writingSinceNanos;

  /** {@code beforeStreaming} may still refuse the request, by throwing. */
  public ReplyStream(Context ctx, MinimumRate rate, Consumer<ReplyStream> beforeStreaming) {
    this.ctx = ctx;
    this.rate = rate;
    this.beforeStreaming = beforeStreaming;
  }

  @Override
  public void write(int oneByte) throws IOException {
    write(new byte[] {(byte) oneByte}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    if (wire == null && held.size() + length > HELD_BYTES) {
      connection = ProblemResponder.connection(ctx);
      beforeStreaming.accept(this);
      wire = ctx.outputStream();
      send(wire, held.toByteArray(), 0, held.size());
    }
    if (wire == null) {
      held.write(bytes, offset, length);
    } else {
      send(wire, bytes, offset, length);
    }
    rate.add(length);
  }

  /** Closes the connection if its reader is keeping a write waiting. For any thread. */
  void cutIfStalled() {
    Long since = writingSinceNanos;
    EndPoint open = connection;
    if (since != null && open != null && System.nanoTime() - since > STALL.toNanos()) {
      open.close(new IOException("the heap is full, and the reader has stalled"));
    }
  }

  public boolean isStreaming() {
    return wire != null;
  }

  /** Hands over a reply that stayed short. */
  public void finish() {
    if (wire == null && held.size() > 0) {
      ctx.result(held.toByteArray());
    }
  }

  private void send(OutputStream to, byte[] bytes, int offset, int length) throws IOException {
    writingSinceNanos = System.nanoTime();
    to.write(bytes, offset, length);
    writingSinceNanos = null;
  }
}
