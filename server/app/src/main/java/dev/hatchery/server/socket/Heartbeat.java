package dev.hatchery.server.socket;

import dev.hatchery.server.stream.StreamContext;
import dev.hatchery.server.stream.wire.Outbox;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.websocket.core.CoreSession;
import org.eclipse.jetty.websocket.core.Frame;
import org.eclipse.jetty.websocket.core.OpCode;
import org.jspecify.annotations.Nullable;

/**
 * Notices a peer that is gone, and keeps a peer from thinking the server gone. Writing to one
 * succeeds for as long as buffers last, so only what is heard from it counts. Safe for any thread.
 */
final class Heartbeat {
  private static final int BEATS_OF_SILENCE = 3;
  private static final Duration UNASKED_PONG_PERIOD = Duration.ofSeconds(1);

  private final StreamContext context;
  private final BooleanSupplier unread;
  private final Outbox outbox;
  private final Runnable onDead;
  private final AtomicBoolean pongUnwritten = new AtomicBoolean();
  private final AtomicBoolean pongScheduled = new AtomicBoolean();

  /** Counted rather than timed, so that a pause of this process is not taken for silence. */
  private final AtomicInteger beatsSinceHeard = new AtomicInteger(1);

  private volatile @Nullable CoreSession session;
  private volatile @Nullable Future<?> next;
  private volatile boolean leaving;
  private volatile boolean stopped;

  /** {@code unread} tells when the server is not reading the socket. */
  Heartbeat(StreamContext context, BooleanSupplier unread, Outbox outbox, Runnable onDead) {
    this.context = context;
    this.unread = unread;
    this.outbox = outbox;
    this.onDead = onDead;
  }

  void start() {
    next = context.after(context.longestSilence().dividedBy(BEATS_OF_SILENCE), this::beat);
  }

  void open(CoreSession opened) {
    session = opened;
  }

  void heard() {
    if (!leaving) {
      beatsSinceHeard.set(0);
    }
  }

  /**
   * Gives the peer one more timeout to read what it was sent. Nothing that it sends extends that.
   */
  void beginClosing() {
    heard();
    leaving = true;
  }

  void stop() {
    stopped = true;
    Future<?> planned = next;
    if (planned != null) {
      planned.cancel(false);
    }
  }

  void answer(Frame ping) {
    pong(ping.hasPayload() ? BufferUtil.copy(ping.getPayload()) : BufferUtil.EMPTY_BUFFER);
  }

  /** For as long as the peer's pings lie unread, sends pongs unasked, as RFC 6455 allows. */
  void pongWhileUnread() {
    if (pongScheduled.compareAndSet(false, true)) {
      var unused =
          context.after(
              UNASKED_PONG_PERIOD,
              () -> {
                pongScheduled.set(false);
                if (!stopped && !leaving && unread.getAsBoolean()) {
                  pong(BufferUtil.EMPTY_BUFFER);
                  pongWhileUnread();
                }
              });
    }
  }

  /** Sends one unless the last is still unwritten: pongs must not pile up. */
  private void pong(ByteBuffer payload) {
    CoreSession open = session;
    if (open != null && pongUnwritten.compareAndSet(false, true)) {
      open.sendFrame(
          new Frame(OpCode.PONG, payload), Callback.from(() -> pongUnwritten.set(false)), false);
    }
  }

  private void beat() {
    if (stopped) {
      return;
    }
    if (unread.getAsBoolean() && outbox.isEmpty()) {
      // The server is not reading, so the peer's silence does not count.
      heard();
    }
    if (beatsSinceHeard.incrementAndGet() > BEATS_OF_SILENCE) {
      onDead.run();
      return;
    }
    CoreSession open = session;
    if (open != null && !leaving) {
      open.sendFrame(new Frame(OpCode.PING), Callback.NOOP, false);
    }
    start();
  }
}
