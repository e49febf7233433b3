package dev.hatchery.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.netty.buffer.ByteBufUtil;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import java.time.Duration;

/** An HTTP reply, copied off the event loop's buffers. */
final class Response {
  final int status;
  final byte[] body;
  final Duration retryAfter;
  private final String reason;
  private final boolean isProblem;

  Response(FullHttpResponse response) {
    status = response.status().code();
    reason = response.status().toString();
    body = ByteBufUtil.getBytes(response.content());
    retryAfter =
        Duration.ofSeconds(Math.max(0, response.headers().getInt(HttpHeaderNames.RETRY_AFTER, 0)));
    isProblem = response.headers().get(HttpHeaderNames.CONTENT_TYPE, "").contains("problem+json");
  }

  boolean succeeded() {
    return status / 100 == 2;
  }

  JsonNode json() {
    return Json.parse(body);
  }

  String text() {
    return new String(body, UTF_8);
  }

  /** The refusal. A proxy's comes without a problem document, so one is made for it. */
  ProblemException failure() {
    if (!isProblem || body.length == 0) {
      return ProblemException.of(
          Problem.of(status, "http_" + status, "the server answered " + reason));
    }
    return ProblemException.read(json());
  }
}
