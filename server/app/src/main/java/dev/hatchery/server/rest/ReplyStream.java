package dev.hatchery.server.rest;

import io.javalin.http.Context;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Holds a reply back while it is short, so that it goes in one write and can still be replaced by a
 * problem. A longer one is sent as it is made, at the pace of its reader. Owned by one thread.
 */
final class ReplyStream extends OutputStream {
  private static final int HELD_BYTES = 128 * 1024;

  private final Context ctx;
  private final Runnable beforeStreaming;
  private final ByteArrayOutputStream held = new ByteArrayOutputStream();
  private final Pace pace = new Pace();
  private @Nullable OutputStream wire;

  /** {@code beforeStreaming} may still refuse the request, by throwing. */
  ReplyStream(Context ctx, Runnable beforeStreaming) {
    this.ctx = ctx;
    this.beforeStreaming = beforeStreaming;
  }

  @Override
  public void write(int oneByte) throws IOException {
    write(new byte[] {(byte) oneByte}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    if (wire == null && held.size() + length > HELD_BYTES) {
      beforeStreaming.run();
      wire = ctx.outputStream();
      held.writeTo(wire);
    }
    (wire == null ? held : wire).write(bytes, offset, length);
    pace.add(length);
  }

  boolean isStreaming() {
    return wire != null;
  }

  /** Hands over a reply that stayed short. */
  void finish() {
    if (wire == null && held.size() > 0) {
      ctx.result(held.toByteArray());
    }
  }
}
