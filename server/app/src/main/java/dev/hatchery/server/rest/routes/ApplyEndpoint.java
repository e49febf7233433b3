package dev.hatchery.server.rest.routes;

import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.SourceWarnings;
import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.model.Definition;
import dev.hatchery.engine.model.Definitions;
import dev.hatchery.engine.model.GridDef;
import dev.hatchery.engine.model.Settings;
import dev.hatchery.engine.model.SystemDef;
import dev.hatchery.engine.model.WorldDocument;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.Values;
import dev.hatchery.server.host.model.CommandResult;
import dev.hatchery.server.host.model.Summary;
import dev.hatchery.server.host.writer.Write;
import dev.hatchery.server.rest.dispatch.ApiCall;
import dev.hatchery.server.rest.http.Response;
import dev.hatchery.server.store.rooms.RoomName;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Brings a world in line with a document, creating it if need be, and says what that changed. */
final class ApplyEndpoint {
  /** An update is one entry of the log, which is copied several times on its way to the store. */
  private static final long MAX_UPDATE_BYTES =
      Math.min(Runtime.getRuntime().maxMemory() / 8, 1 << 30);

  private final ApiCall call;
  private final WorldDocument document;
  private final boolean dryRun;
  private final boolean withRooms;

  private ApplyEndpoint(ApiCall call) {
    this.call = call;
    dryRun = call.parameters().flag("dryRun");
    withRooms = call.parameters().flag("rooms");
    WorldDocument given = call.document(call.worldName());
    document =
        RoomName.patternOf(call.worldName()) == null
            ? given
            : given.withSettings(given.settings().forRoom());
    if (!document.name().equals(call.worldName())) {
      throw HatcheryException.invalid(
              "the document is of the world '"
                  + document.name()
                  + "', not '"
                  + call.worldName()
                  + "'")
          .with(problem -> problem.withField("name"));
    }
  }

  static CompletableFuture<Response> start(ApiCall call) {
    ApplyEndpoint application = new ApplyEndpoint(call);
    return application.worldExists() ? application.update() : application.create();
  }

  private boolean worldExists() {
    try {
      call.world();
      return true;
    } catch (HatcheryException e) {
      if (e.code() != ErrorCode.NOT_FOUND) {
        throw e;
      }
      return false;
    }
  }

  private CompletableFuture<Response> update() {
    Command.Apply update =
        new Command.Apply(document.settings(), document.definitions(), resourcesToAdd());
    return withRooms ? new RoomsUpdate(call, update, dryRun).after(update(update)) : update(update);
  }

  private CompletableFuture<Response> update(Command.Apply update) {
    Write.Apply write = new Write.Apply(update);
    return dryRun
        ? call.world()
            .dryRun(write, call.requester())
            .thenApply(trial -> updated(trial.result(), trial.before()))
        : call.write(write, applied -> updated(applied, Objects.requireNonNull(applied.before())));
  }

  /** The world passes over those that it has. From a large export they are left out beforehand. */
  private JsonObject resourcesToAdd() {
    if (fitsOneUpdate(document.resources())) {
      return document.resources();
    }
    // Waiting holds a thread, but only a few such documents are in hand at once.
    JsonObject present = call.world().read().join().resources();
    JsonObject absent = document.resources().only(name -> present.get(name) == null);
    if (!fitsOneUpdate(absent)) {
      throw new HatcheryException(
          ErrorCode.TOO_LARGE,
          "the definitions and new resources are over the limit of "
              + MAX_UPDATE_BYTES
              + " bytes for updating a live world; import the document as a new world");
    }
    return absent;
  }

  private boolean fitsOneUpdate(JsonObject resources) {
    return document.definitions().bytes() + Values.bytes(resources) <= MAX_UPDATE_BYTES;
  }

  private CompletableFuture<Response> create() {
    if (dryRun) {
      return CompletableFuture.supplyAsync(
          () -> {
            call.requester().checkPresent();
            return created(call.context().host().dryRunCreation(document));
          },
          call.slowReads());
    }
    return call.context()
        .host()
        .create(document, call.caller(), world -> created(world).toReply())
        .thenApply(Response::of);
  }

  private Response created(Summary world) {
    return report(
        true,
        world,
        added(Definitions.NONE, JsonObject.EMPTY),
        List.of(),
        List.of(),
        SourceWarnings.of(document));
  }

  private Response updated(CommandResult applied, Snapshot before) {
    return report(
        false,
        applied.summary(),
        added(before.definitions(), before.resources()),
        changed(before),
        missing(before.definitions(), document.definitions()).toList(),
        applied.outcome().warnings());
  }

  private List<String> added(Definitions definitions, JsonObject resources) {
    return Stream.concat(
            missing(document.definitions(), definitions),
            document.resources().keys().stream()
                .filter(name -> resources.get(name) == null)
                .map(name -> "resources/" + name))
        .toList();
  }

  private List<String> changed(Snapshot before) {
    Settings old = before.settings();
    Settings now = document.settings();
    List<String> changed = new ArrayList<>();
    addIfDifferent(changed, "hz", old.hz(), now.hz());
    addIfDifferent(changed, "stages", old.stages(), now.stages());
    addIfDifferent(changed, "position", old.position(), now.position());
    addIfDifferent(changed, "wrap", old.wrap().declared(), now.wrap().declared());
    addIfDifferent(changed, "onError", old.onError(), now.onError());
    addIfDifferent(changed, "graceSeconds", old.graceSeconds(), now.graceSeconds());
    addIfDifferent(changed, "lookBack", old.lookBack(), now.lookBack());
    addIfDifferent(changed, "limits", old.limits(), now.limits().over(old.limits()));
    addIfDifferent(changed, "history", old.historyTicks(), now.historyTicks());
    addIfDifferent(changed, "guests", old.guests(), now.guests());
    addIfDifferent(changed, "rooms", old.rooms(), now.rooms());
    addIfDifferent(changed, "accepts", old.accepts(), now.accepts());
    Definitions was = before.definitions();
    Definitions is = document.definitions();
    addIfDifferent(changed, "system order", sharedSystems(was, is), sharedSystems(is, was));
    all(is)
        .forEach(
            each -> {
              Definition previous = was.find(each.kind(), each.name());
              // A live grid keeps its contents, so the document's cells change nothing.
              Definition next = each instanceof GridDef grid ? grid.withCells(null) : each;
              addIfDifferent(changed, path(each), previous == null ? next : previous, next);
            });
    return changed;
  }

  private static Response report(
      boolean created,
      Summary world,
      List<String> added,
      List<String> changed,
      List<String> removed,
      List<String> warnings) {
    return Response.object(
        Response.stored(created),
        out ->
            out.put("world", world, WorldRoutes::writeSummary)
                .put("created", created)
                .put("added", added)
                .put("changed", changed)
                .put("removed", removed)
                .putIfAny("warnings", warnings));
  }

  private static void addIfDifferent(
      List<String> changed, String name, @Nullable Object old, @Nullable Object now) {
    if (!Objects.equals(old, now)) {
      changed.add(name);
    }
  }

  /** The names of the first's systems that the second has too, in the first's order. */
  private static List<String> sharedSystems(Definitions first, Definitions second) {
    return first.systems().stream()
        .map(SystemDef::name)
        .filter(name -> second.find(Definition.Kind.SYSTEM, name) != null)
        .toList();
  }

  /** The paths of the first's definitions that the second lacks. */
  private static Stream<String> missing(Definitions first, Definitions second) {
    return all(first)
        .filter(each -> second.find(each.kind(), each.name()) == null)
        .map(ApplyEndpoint::path);
  }

  private static Stream<Definition> all(Definitions definitions) {
    return Stream.of(Definition.Kind.values()).flatMap(kind -> definitions.all(kind).stream());
  }

  private static String path(Definition definition) {
    return definition.kind().plural() + "/" + definition.name();
  }
}
