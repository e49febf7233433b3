package dev.hatchery.server.rest.http;

import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.error.Problem;
import dev.hatchery.engine.error.Wording;
import dev.hatchery.server.store.StoreException;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.MethodNotAllowedResponse;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BiConsumer;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns whatever went wrong into {@code application/problem+json}, and counts it. Thread-safe. */
public final class ProblemResponder {
  private static final Logger LOG = LoggerFactory.getLogger(ProblemResponder.class);
  private static final String RETRY_SECONDS = "1";

  private final MeterRegistry meters;

  public ProblemResponder(MeterRegistry meters) {
    this.meters = meters;
  }

  public void send(Context ctx, Throwable failure) {
    Problem problem = problem(ctx, failure);
    byte[] body = prepare(problem, ctx::header);
    ctx.status(problem.code().status());
    try {
      // Not as the context's result, which Javalin drops when it refuses a WebSocket.
      ctx.res().getOutputStream().write(body);
    } catch (IOException e) {
      abort(ctx, e);
    }
  }

  /** Cuts the connection of a reply that has begun, so that it cannot pass for a whole one. */
  public void abort(Context ctx, Exception failure) {
    if (!(failure instanceof IOException || failure instanceof UncheckedIOException)) {
      logFault(ctx, failure);
    }
    connection(ctx).close(failure);
  }

  static EndPoint connection(Context ctx) {
    return ServletContextRequest.getServletContextRequest(ctx.req())
        .getServletChannel()
        .getEndPoint();
  }

  /** Answers the requests that Jetty refuses before any route sees them. */
  public Request.Handler forJetty() {
    return (request, response, callback) -> {
      Problem problem =
          ofStatus(response.getStatus(), request.getAttribute(ErrorHandler.ERROR_MESSAGE));
      response.setStatus(problem.code().status());
      response.write(true, ByteBuffer.wrap(prepare(problem, response.getHeaders()::put)), callback);
      return true;
    };
  }

  /** Sets the problem's headers and returns its body. */
  private byte[] prepare(Problem problem, BiConsumer<String, String> headers) {
    meters.counter("hatchery.http.errors", "code", problem.code().code()).increment();
    headers.accept("Content-Type", Response.PROBLEM);
    switch (problem.code()) {
      case RATE_LIMITED, UNAVAILABLE -> headers.accept("Retry-After", RETRY_SECONDS);
      case UNAUTHORIZED -> headers.accept("WWW-Authenticate", "Bearer");
      default -> {}
    }
    return Response.problem(problem).toReply().body();
  }

  private static Problem problem(Context ctx, Throwable failure) {
    if (failure instanceof CompletionException && failure.getCause() != null) {
      return problem(ctx, failure.getCause());
    }
    if (failure instanceof HatcheryException refusal) {
      return refusal.problem();
    }
    if (failure instanceof HttpResponseException unrouted) {
      return ofUnrouted(ctx, unrouted);
    }
    if (failure instanceof HttpException malformed) {
      return ofStatus(malformed.getCode(), malformed.getReason());
    }
    if (failure instanceof RejectedExecutionException) {
      return ofStatus(HttpStatus.SERVICE_UNAVAILABLE_503, null);
    }
    logFault(ctx, failure);
    if (failure instanceof StoreException || failure instanceof OutOfMemoryError) {
      return new Problem(ErrorCode.UNAVAILABLE, "the server cannot do this now; its log says why");
    }
    return new Problem(
        ErrorCode.INTERNAL, "a fault in the server; its log has it under " + RequestIds.of(ctx));
  }

  private static Problem ofUnrouted(Context ctx, HttpResponseException unrouted) {
    String detail = "there is no route " + Wording.quote(ctx.method() + " " + ctx.path());
    if (unrouted instanceof MethodNotAllowedResponse) {
      String methods = String.join(", ", unrouted.getDetails().values());
      return new Problem(ErrorCode.NOT_FOUND, detail + "; that path takes " + methods);
    }
    return unrouted.getStatus() == HttpStatus.NOT_FOUND_404
        ? new Problem(ErrorCode.NOT_FOUND, detail + "; /docs lists them all")
        : ofStatus(unrouted.getStatus(), unrouted.getMessage());
  }

  private static Problem ofStatus(int status, @Nullable Object reason) {
    return switch (status) {
      case HttpStatus.SERVICE_UNAVAILABLE_503 ->
          new Problem(ErrorCode.UNAVAILABLE, "the server is shutting down");
      case HttpStatus.URI_TOO_LONG_414, HttpStatus.REQUEST_HEADER_FIELDS_TOO_LARGE_431 ->
          new Problem(
              ErrorCode.TOO_LARGE,
              "over the limit of bytes in a request's URL and headers (--max-header-bytes)");
      case HttpStatus.NOT_FOUND_404 -> new Problem(ErrorCode.NOT_FOUND, "there is no such route");
      case HttpStatus.INTERNAL_SERVER_ERROR_500 ->
          new Problem(ErrorCode.INTERNAL, "a fault in the server; see its log");
      default ->
          new Problem(
              ErrorCode.INVALID_REQUEST,
              "this is not a well-formed HTTP request: " + Wording.quote(String.valueOf(reason)));
    };
  }

  private static void logFault(Context ctx, Throwable failure) {
    LOG.atError()
        .addKeyValue(RequestIds.LOG_KEY, RequestIds.of(ctx))
        .setCause(failure)
        .log("{} {} failed", ctx.method(), ctx.path());
  }
}
