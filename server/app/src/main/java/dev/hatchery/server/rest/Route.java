package dev.hatchery.server.rest;

import io.javalin.http.HandlerType;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * One operation of the API.
 *
 * @param parameters the query parameters that it takes; any other is refused
 */
record Route(
    HandlerType method, String path, Guard guard, List<String> parameters, Endpoint endpoint) {
  /** The start of the path of everything within a world. */
  static final String WORLD = "/v1/worlds/{world}";

  /** Starts on a server thread, which it must not hold while a world or the store works. */
  interface Endpoint {
    CompletableFuture<Response> answer(Call call);
  }

  static Route get(String path, Guard guard, Endpoint endpoint) {
    return new Route(HandlerType.GET, path, guard, List.of(), endpoint);
  }

  static Route post(String path, Guard guard, Endpoint endpoint) {
    return new Route(HandlerType.POST, path, guard, List.of(), endpoint);
  }

  static Route put(String path, Guard guard, Endpoint endpoint) {
    return new Route(HandlerType.PUT, path, guard, List.of(), endpoint);
  }

  static Route patch(String path, Guard guard, Endpoint endpoint) {
    return new Route(HandlerType.PATCH, path, guard, List.of(), endpoint);
  }

  static Route delete(String path, Guard guard, Endpoint endpoint) {
    return new Route(HandlerType.DELETE, path, guard, List.of(), endpoint);
  }

  boolean isRead() {
    return method.equals(HandlerType.GET);
  }

  Route taking(String... names) {
    List<String> all = Stream.concat(parameters.stream(), Stream.of(names)).toList();
    return new Route(method, path, guard, all, endpoint);
  }

  /** Takes the parameters that choose a moment in the past. */
  Route atAnyMoment() {
    return taking("at", "atSeq");
  }

  Route rehearsable() {
    return taking("dryRun");
  }
}
