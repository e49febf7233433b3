package dev.hatchery.client;

import static io.netty.handler.codec.http.HttpMethod.DELETE;
import static io.netty.handler.codec.http.HttpMethod.GET;
import static io.netty.handler.codec.http.HttpMethod.POST;
import static io.netty.handler.codec.http.HttpMethod.PUT;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * The calls of {@link Hatchery} as futures. They complete off the network thread, so a callback may
 * block. Calls that overlap may reach the server in any order.
 */
public final class AsyncHatchery {
  private final Transport transport;

  AsyncHatchery(Transport transport) {
    this.transport = transport;
  }

  /** See {@link Hatchery#world}. */
  public AsyncWorld world(String name) {
    return new AsyncWorld(transport, new Scope(name));
  }

  /** See {@link Hatchery#createWorld(String)}. */
  public CompletableFuture<AsyncWorld> createWorld(String name) {
    return createWorld(Members.of("name", name));
  }

  /** See {@link Hatchery#createWorld(Object)}. */
  public CompletableFuture<AsyncWorld> createWorld(Object document) {
    return create(Json.bytes(document));
  }

  /** See {@link Hatchery#createWorld(Path)}. The file is read before this returns. */
  public CompletableFuture<AsyncWorld> createWorld(Path jsonFile) {
    try {
      return create(Files.readAllBytes(jsonFile));
    } catch (IOException e) {
      return CompletableFuture.failedFuture(new UncheckedIOException(e));
    }
  }

  private CompletableFuture<AsyncWorld> create(byte[] document) {
    Request request = new Request(POST, "/v1/worlds").bytes(document).keyed(null);
    return transport.call(
        request,
        summary ->
            new AsyncWorld(
                transport,
                new Scope(summary.path("name").asText()),
                Json.list(summary.path("warnings"), String.class)));
  }

  /** See {@link Hatchery#worlds}. */
  public CompletableFuture<List<WorldSummary>> worlds() {
    return transport.call(
        new Request(GET, "/v1/worlds"),
        reply -> Json.list(reply.path("worlds"), WorldSummary.class));
  }

  /** See {@link Hatchery#mintToken}. */
  public CompletableFuture<String> mintToken(Grant grant) {
    return transport.call(
        new Request(POST, "/v1/tokens").json(grant.members), reply -> reply.path("token").asText());
  }

  /** See {@link Hatchery#bar}. */
  public CompletableFuture<Void> bar(String subject) {
    return transport.run(new Request(PUT, Request.path("v1", "bars", subject)).keyed(null));
  }

  /** See {@link Hatchery#unbar}. */
  public CompletableFuture<Void> unbar(String subject) {
    return transport.run(new Request(DELETE, Request.path("v1", "bars", subject)).keyed(null));
  }

  /** See {@link Hatchery#barred}. */
  public CompletableFuture<List<String>> barred() {
    return transport.call(
        new Request(GET, "/v1/bars"), reply -> Json.list(reply.path("subjects"), String.class));
  }

  /** See {@link Hatchery#isAlive}. */
  public CompletableFuture<Boolean> isAlive() {
    return text("/healthz").handle((text, failure) -> failure == null);
  }

  /** See {@link Hatchery#isReady}. */
  public CompletableFuture<Boolean> isReady() {
    return text("/readyz").handle((text, failure) -> failure == null);
  }

  /** See {@link Hatchery#metrics}. */
  public CompletableFuture<String> metrics() {
    return text("/metrics");
  }

  /** See {@link Hatchery#openApi}. */
  public CompletableFuture<String> openApi() {
    return text("/openapi.yaml");
  }

  private CompletableFuture<String> text(String path) {
    return transport.send(new Request(GET, path)).thenApply(Response::text);
  }
}
