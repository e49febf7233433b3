package dev.hatchery.server.rest.routes;

import dev.hatchery.server.rest.dispatch.Call;
import dev.hatchery.server.rest.dispatch.Guard;
import dev.hatchery.server.rest.dispatch.Route;
import dev.hatchery.server.rest.http.Response;
import static dev.hatchery.server.rest.dispatch.Route.WORLD;

import dev.hatchery.engine.json.DocumentJson;
import dev.hatchery.engine.json.JsonOutput;
import dev.hatchery.engine.json.ProblemJson;
import dev.hatchery.engine.model.WorldDocument;
import dev.hatchery.server.auth.Principal;
import dev.hatchery.server.auth.Role;
import dev.hatchery.server.host.model.Summary;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Worlds as wholes. */
public final class WorldRoutes {
  private static final String WORLDS = "/v1/worlds";

  public static final List<Route> ROUTES =
      List.of(
          Route.get(WORLD, Guard.READER, WorldRoutes::get),
          Route.get(WORLDS, new Guard(Role.READER, Guard.Scope.SOME_WORLD), WorldRoutes::list),
          Route.post(WORLDS, new Guard(Role.ADMIN, Guard.Scope.SOME_WORLD), WorldRoutes::create),
          Route.post(WORLD + "/apply", Guard.ADMIN, DocumentApplication::start).rehearsable(),
          Route.get(WORLD + "/export", Guard.READER, WorldRoutes::export).atAnyMoment(),
          Route.delete(WORLD, Guard.ADMIN, WorldRoutes::delete));

  private WorldRoutes() {}

  static Response summary(int status, Summary summary) {
    return Response.json(status, out -> writeSummary(out, summary));
  }

  static void writeSummary(JsonOutput out, Summary summary) {
    out.begin()
        .put("name", summary.name())
        .put("tick", summary.tick())
        .put("seq", summary.seq())
        .put("entityCount", summary.entityCount())
        .put("running", summary.running())
        .put("hz", summary.hz());
    ProblemJson.write(out.name("lastError"), summary.lastError());
    out.put("oldestTick", summary.oldestTick())
        .put("rules", summary.rules())
        .put("position", summary.position())
        .put("node", summary.node())
        .end();
  }

  private static CompletableFuture<Response> get(Call call) {
    return call.world().summary().thenApply(summary -> summary(Response.OK, summary));
  }

  private static CompletableFuture<Response> list(Call call) {
    Principal principal = call.principal();
    List<Summary> permitted =
        call.services().host().list().stream()
            .filter(world -> principal.covers(world.name()))
            .filter(world -> !call.services().access().bars().holds(principal, world.name()))
            .toList();
    return CompletableFuture.completedFuture(
        Response.object(out -> out.putArray("worlds", permitted, WorldRoutes::writeSummary)));
  }

  private static CompletableFuture<Response> create(Call call) {
    WorldDocument document = call.document(null);
    call.require(Role.ADMIN, document.name());
    return call.services()
        .host()
        .create(document, call.caller(), world -> summary(Response.CREATED, world).toReply())
        .thenApply(Response::of);
  }

  private static CompletableFuture<Response> export(Call call) {
    String name = call.worldName();
    return call.snapshot()
        .thenApply(
            state ->
                Response.json(Response.OK, out -> DocumentJson.write(out, state.toDocument(name))));
  }

  private static CompletableFuture<Response> delete(Call call) {
    return call.services()
        .host()
        .delete(call.worldName(), call.caller(), world -> Response.NO_CONTENT.toReply())
        .thenApply(Response::of);
  }
}
