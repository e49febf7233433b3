package dev.hatchery.server.rest.routes;

import static dev.hatchery.server.rest.dispatch.Route.WORLD;

import dev.hatchery.engine.SourceWarnings;
import dev.hatchery.engine.json.DocumentJson;
import dev.hatchery.engine.json.JsonOutput;
import dev.hatchery.engine.json.ProblemJson;
import dev.hatchery.engine.model.WorldDocument;
import dev.hatchery.server.auth.Principal;
import dev.hatchery.server.auth.Role;
import dev.hatchery.server.host.model.Summary;
import dev.hatchery.server.rest.dispatch.AccessRule;
import dev.hatchery.server.rest.dispatch.ApiCall;
import dev.hatchery.server.rest.dispatch.Route;
import dev.hatchery.server.rest.http.Response;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Listing, creating, exporting and deleting worlds. */
public final class WorldRoutes {
  private static final String WORLDS = "/v1/worlds";

  public static final List<Route> ROUTES =
      List.of(
          Route.get(WORLD, AccessRule.READER, WorldRoutes::get),
          Route.get(
              WORLDS, new AccessRule(Role.READER, AccessRule.Scope.SOME_WORLD), WorldRoutes::list),
          Route.post(
              WORLDS, new AccessRule(Role.ADMIN, AccessRule.Scope.SOME_WORLD), WorldRoutes::create),
          Route.post(WORLD + "/apply", AccessRule.ADMIN, ApplyEndpoint::start)
              .dryRunnable()
              .taking("rooms"),
          Route.get(WORLD + "/export", AccessRule.READER, WorldRoutes::export).atAnyMoment(),
          Route.delete(WORLD, AccessRule.ADMIN, WorldRoutes::delete));

  private WorldRoutes() {}

  static Response summary(int status, Summary summary) {
    return Response.json(status, out -> writeSummary(out, summary));
  }

  static void writeSummary(JsonOutput out, Summary summary) {
    writeMembers(out.begin(), summary).end();
  }

  private static JsonOutput writeMembers(JsonOutput out, Summary summary) {
    out.put("name", summary.name())
        .put("tick", summary.tick())
        .put("seq", summary.seq())
        .put("entityCount", summary.entityCount())
        .put("running", summary.running())
        .put("hz", summary.hz());
    ProblemJson.write(out.name("lastError"), summary.lastError());
    return out.put("oldestTick", summary.oldestTick())
        .put("rules", summary.rules())
        .put("position", summary.position())
        .put("node", summary.node())
        .put("pattern", summary.pattern());
  }

  private static CompletableFuture<Response> get(ApiCall call) {
    return call.world().summary().thenApply(summary -> summary(Response.OK, summary));
  }

  private static CompletableFuture<Response> list(ApiCall call) {
    Principal principal = call.principal();
    List<Summary> permitted =
        call.context().host().list().stream()
            .filter(world -> principal.covers(world.name()))
            .filter(world -> !call.context().access().bars().holds(principal, world.name()))
            .toList();
    return CompletableFuture.completedFuture(
        Response.object(out -> out.putArray("worlds", permitted, WorldRoutes::writeSummary)));
  }

  private static CompletableFuture<Response> create(ApiCall call) {
    WorldDocument document = call.document(null);
    call.require(Role.ADMIN, document.name());
    return call.context()
        .host()
        .create(document, call.caller(), world -> created(world, document).toReply())
        .thenApply(Response::of);
  }

  private static Response created(Summary world, WorldDocument document) {
    List<String> warnings = SourceWarnings.of(document);
    return Response.object(
        Response.CREATED, out -> writeMembers(out, world).putIfAny("warnings", warnings));
  }

  private static CompletableFuture<Response> export(ApiCall call) {
    String name = call.worldName();
    return call.snapshot()
        .thenApply(
            state ->
                Response.json(Response.OK, out -> DocumentJson.write(out, state.toDocument(name))));
  }

  private static CompletableFuture<Response> delete(ApiCall call) {
    return call.context()
        .host()
        .delete(call.worldName(), call.caller(), world -> Response.NO_CONTENT.toReply())
        .thenApply(Response::of);
  }
}
