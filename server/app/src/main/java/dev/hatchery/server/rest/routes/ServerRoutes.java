package dev.hatchery.server.rest.routes;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.server.auth.Role;
import dev.hatchery.server.rest.dispatch.AccessRule;
import dev.hatchery.server.rest.dispatch.ApiCall;
import dev.hatchery.server.rest.dispatch.Route;
import dev.hatchery.server.rest.http.Response;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** What operators and their tools ask of the server itself. */
public final class ServerRoutes {
  private static final String PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";
  private static final Response HEALTHY = Response.object(out -> out.put("status", "ok"));

  public static final List<Route> ROUTES =
      List.of(
          Route.get("/healthz", AccessRule.ANYONE, call -> completedFuture(HEALTHY)),
          Route.get("/readyz", AccessRule.ANYONE, ServerRoutes::ready),
          Route.get(
              "/metrics",
              new AccessRule(Role.READER, AccessRule.Scope.ALL_WORLDS),
              ServerRoutes::metrics),
          Route.get("/openapi.yaml", AccessRule.ANYONE, call -> yaml("/openapi/openapi.yaml")));

  private ServerRoutes() {}

  private static CompletableFuture<Response> ready(ApiCall call) {
    if (!call.context().host().ready()) {
      throw new HatcheryException(ErrorCode.UNAVAILABLE, "the server cannot commit for now");
    }
    return completedFuture(HEALTHY);
  }

  private static CompletableFuture<Response> metrics(ApiCall call) {
    return completedFuture(
        new Response(Response.OK, PROMETHEUS_TEXT, call.context().meters()::scrape));
  }

  private static CompletableFuture<Response> yaml(String resource) {
    return completedFuture(
        new Response(
            Response.OK,
            "application/yaml; charset=utf-8",
            out -> {
              try (InputStream in = ServerRoutes.class.getResourceAsStream(resource)) {
                Objects.requireNonNull(in, resource).transferTo(out);
              }
            }));
  }
}
