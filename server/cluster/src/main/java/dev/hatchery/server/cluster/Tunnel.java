package dev.hatchery.server.cluster;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.eclipse.jetty.io.AbstractConnection;
import org.eclipse.jetty.io.ByteBufferPool;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.io.RetainableByteBuffer;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.IteratingCallback;
import org.jspecify.annotations.Nullable;

/**
 * Joins a client's WebSocket to the owner's, byte for byte, so that pings, close codes and
 * subprotocols need no thought here. Each side is read only when its last bytes have been written
 * to the other, so a slow reader is the owner's to deal with, and costs this node one buffer at
 * most.
 */
final class Tunnel implements Relay.Underway {
  private static final int BUFFER_BYTES = 16 * 1024;

  private final End toClient;
  private final End toOwner;
  private final ByteBufferPool buffers;
  private final long idleMillis;
  private final Consumer<Tunnel> onClose;
  private final AtomicInteger opened = new AtomicInteger();
  private final AtomicBoolean closed = new AtomicBoolean();

  Tunnel(
      EndPoint client,
      EndPoint owner,
      Executor threads,
      ByteBufferPool buffers,
      long idleMillis,
      Consumer<Tunnel> onClose) {
    this.toClient = new End(client, threads);
    this.toOwner = new End(owner, threads);
    this.buffers = buffers;
    this.idleMillis = idleMillis;
    this.onClose = onClose;
  }

  Connection toClient() {
    return toClient;
  }

  Connection toOwner() {
    return toOwner;
  }

  @Override
  public void cut() {
    if (!closed.getAndSet(true)) {
      toClient.getEndPoint().close();
      toOwner.getEndPoint().close();
      onClose.accept(this);
    }
  }

  private final class End extends AbstractConnection implements Connection.UpgradeTo {
    /** What arrived together with the handshake. */
    private volatile ByteBuffer early = BufferUtil.EMPTY_BUFFER;

    End(EndPoint endPoint, Executor threads) {
      super(endPoint, threads);
    }

    @Override
    public void onUpgradeTo(ByteBuffer unread) {
      early = BufferUtil.copy(unread);
    }

    @Override
    public void onOpen() {
      super.onOpen();
      getEndPoint().setIdleTimeout(idleMillis);
      if (opened.incrementAndGet() == 2) {
        new Pump(toClient, toOwner).iterate();
        new Pump(toOwner, toClient).iterate();
      }
    }

    @Override
    public void onFillable() {
      // The pumps ask the end point themselves.
    }

    @Override
    public void onClose(@Nullable Throwable cause) {
      super.onClose(cause);
      cut();
    }
  }

  /** Copies one way. Jetty runs one of its steps at a time. */
  private final class Pump extends IteratingCallback {
    private final End from;
    private final EndPoint to;
    private @Nullable RetainableByteBuffer writing;

    Pump(End from, End to) {
      this.from = from;
      this.to = to.getEndPoint();
    }

    @Override
    protected Action process() throws IOException {
      release();
      if (from.early.hasRemaining()) {
        to.write(this, from.early);
        return Action.SCHEDULED;
      }
      RetainableByteBuffer buffer = buffers.acquire(BUFFER_BYTES, true);
      writing = buffer;
      int filled = from.getEndPoint().fill(buffer.getByteBuffer());
      if (filled > 0) {
        to.write(this, buffer.getByteBuffer());
        return Action.SCHEDULED;
      }
      release();
      if (filled < 0) {
        return Action.SUCCEEDED;
      }
      from.getEndPoint().fillInterested(Callback.from(this::succeeded, this::failed));
      return Action.SCHEDULED;
    }

    @Override
    protected void onCompleted(@Nullable Throwable failure) {
      release();
      cut();
    }

    private void release() {
      if (writing != null) {
        writing.release();
        writing = null;
      }
    }
  }
}
