package dev.hatchery.server.socket;

import dev.hatchery.server.stream.Feed;
import dev.hatchery.server.stream.Hub;
import dev.hatchery.server.stream.Subscriptions;
import dev.hatchery.server.stream.wire.CloseCode;
import dev.hatchery.server.stream.wire.Encoding;
import dev.hatchery.server.stream.wire.Messages;
import dev.hatchery.server.stream.wire.Outbox;
import dev.hatchery.server.auth.Access;
import dev.hatchery.server.auth.Principal;
import dev.hatchery.server.auth.Role;
import dev.hatchery.server.config.Limit;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.websocket.core.CloseStatus;
import org.eclipse.jetty.websocket.core.CoreSession;
import org.eclipse.jetty.websocket.core.Frame;
import org.eclipse.jetty.websocket.core.FrameHandler;
import org.eclipse.jetty.websocket.core.OpCode;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One client's WebSocket, from before its handshake to its end. Jetty hands it one frame at a time;
 * any thread may close it.
 */
final class Socket implements FrameHandler {
  private static final Logger LOG = LoggerFactory.getLogger(Socket.class);
  private static final Duration LONGEST_DISCARD = Duration.ofSeconds(2);

  final Principal principal;

  /** Completes when the socket has stopped counting: at once, whoever closes it. */
  final CompletableFuture<Void> ended = new CompletableFuture<>();

  private final Feed feed;
  private final Hub hub;
  private final Limit sizeLimit;
  private final Intake intake;
  private final Outbox outbox;
  private final Subscriptions subscriptions;
  private final Answers answers;
  private final RequestReader reader;
  private final Heartbeat heartbeat;
  private final CompletableFuture<CoreSession> session = new CompletableFuture<>();
  private final AtomicBoolean closing = new AtomicBoolean();
  private volatile boolean reading;
  private volatile boolean draining;

  // The message that is coming in.
  private ByteArrayOutputStream partial = new ByteArrayOutputStream(0);
  private Encoding partialEncoding = Encoding.JSON;
  private @Nullable Runnable refusal;

  Socket(Feed feed, Principal principal, Access access, Encoding encoding) {
    this.feed = feed;
    this.hub = feed.hub;
    this.principal = principal;
    Messages messages = new Messages(encoding, principal.role() == Role.PLAYER);
    sizeLimit = messages.toPlayer() ? Limit.MAX_PLAYER_MESSAGE_BYTES : Limit.MAX_BODY_BYTES;
    intake = new Intake(hub.memory, hub.limits.get(sizeLimit));
    outbox = new Outbox(hub.memory, feed.courier, encoding, this::drained);
    subscriptions = new Subscriptions(feed, principal.subject(), messages, outbox, this::close);
    answers = new Answers(feed, principal.subject(), subscriptions, messages, outbox);
    reader =
        new RequestReader(
            principal,
            () -> access.admit(principal, feed.world.name()),
            () -> feed.latest().definitions(),
            hub.limits);
    heartbeat = new Heartbeat(hub, () -> !reading || intake.isPaused(), outbox, this::abandon);
  }

  /**
   * Joins the feed. It comes before the handshake, so a client that is connected misses nothing.
   */
  void start(Optional<byte[]> firstMessage) {
    feed.execute(() -> feed.attach(subscriptions));
    whenEnded(() -> feed.execute(() -> feed.detach(subscriptions)));
    firstMessage.ifPresent(message -> handle(Encoding.JSON, message, 0));
    heartbeat.start();
    Instant expiry = principal.expiresAt();
    if (expiry != null) {
      Future<?> alarm =
          hub.after(Duration.between(Instant.now(), expiry), () -> close(CloseCode.TOKEN_EXPIRED));
      whenEnded(() -> alarm.cancel(false));
    }
  }

  void whenEnded(Runnable action) {
    var unused = ended.thenRun(action);
  }

  /** Takes no more requests, and closes once those taken are answered. */
  void drain() {
    draining = true;
    closeIfDrained();
  }

  void close(CloseCode code) {
    close(code, code.meaning);
  }

  private void close(CloseCode code, String reason) {
    if (closing.compareAndSet(false, true)) {
      heartbeat.farewell();
      boolean readOn = intake.close();
      ended.complete(null);
      withSession(
          open -> {
            open.close(code.number, reason, Callback.NOOP);
            if (readOn) {
              open.demand();
            }
          });
    }
  }

  /** Ends it without a word: the peer is gone, or the handshake has failed. */
  void abandon() {
    release();
    withSession(CoreSession::abort);
  }

  private void release() {
    closing.set(true);
    heartbeat.stop();
    intake.close();
    ended.complete(null);
  }

  @Override
  public void onOpen(CoreSession opened, Callback callback) {
    opened.setIdleTimeout(Duration.ZERO);
    callback.succeeded();
    heartbeat.open(opened);
    heartbeat.reassure();
    session.complete(opened);
    // Through the feed, which has a state by then to check a player's messages against.
    feed.execute(
        () -> {
          outbox.open(new JettyFrameSink(opened));
          subscriptions.pump();
          reading = true;
          opened.demand();
        });
  }

  @Override
  public void onFrame(Frame frame, Callback callback) {
    heartbeat.heard();
    if (frame.getOpCode() == OpCode.PING) {
      heartbeat.answer(frame);
    } else if (frame.isDataFrame() && !closing.get() && !draining) {
      take(frame);
    }
    boolean last = frame.getOpCode() == OpCode.CLOSE;
    callback.succeeded();
    if (last) {
      return;
    }
    if (intake.mayRead()) {
      withSession(CoreSession::demand);
    } else {
      heartbeat.reassure();
    }
  }

  @Override
  public void onError(Throwable cause, Callback callback) {
    LOG.debug("A socket has failed", cause);
    callback.succeeded();
  }

  @Override
  public void onClosed(CloseStatus status, Callback callback) {
    release();
    callback.succeeded();
  }

  private void take(Frame frame) {
    if (frame.getOpCode() != OpCode.CONTINUATION) {
      partialEncoding = frame.getOpCode() == OpCode.TEXT ? Encoding.JSON : Encoding.CBOR;
    }
    if (refusal == null) {
      keep(frame);
    }
    if (frame.isFin() && refusal != null) {
      refusal.run();
    } else if (frame.isFin()) {
      byte[] message = partial.toByteArray();
      partial = new ByteArrayOutputStream(0);
      handle(partialEncoding, message, message.length);
    }
  }

  private void keep(Frame frame) {
    if ((long) partial.size() + frame.getPayloadLength() > hub.limits.get(sizeLimit)) {
      refuse(CloseCode.MESSAGE_TOO_BIG, sizeLimit);
    } else if (partial.size() > 0 && hub.memory.buffersAreFull()) {
      refuse(CloseCode.TRY_AGAIN_LATER, Limit.MAX_SOCKET_BUFFER_BYTES);
    } else if (frame.hasPayload()) {
      intake.hold(frame.getPayloadLength());
      partial.writeBytes(BufferUtil.toArray(frame.getPayload()));
    }
  }

  /** Lets the message end first, if it soon does: closing on unread bytes would lose the reason. */
  private void refuse(CloseCode code, Limit limit) {
    refusal = () -> close(code, hub.limits.exceeded(limit));
    var unused = hub.after(LONGEST_DISCARD, refusal);
  }

  private void handle(Encoding encoding, byte[] message, int heldBytes) {
    intake.received();
    answers.handle(
        reader.read(encoding, message),
        () -> {
          if (intake.answered(heldBytes)) {
            withSession(CoreSession::demand);
          }
          closeIfDrained();
        });
  }

  private void closeIfDrained() {
    if (draining && intake.allAnswered()) {
      close(CloseCode.SHUTTING_DOWN);
    }
  }

  /** A backlog that moves shows a live reader, even if our ping is still stuck behind it. */
  private void drained() {
    heartbeat.heard();
    feed.execute(subscriptions::pump);
  }

  private void withSession(Consumer<CoreSession> action) {
    var unused = session.thenAccept(action);
  }
}
