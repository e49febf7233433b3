package dev.hatchery.server.rest.routes;

import dev.hatchery.server.rest.dispatch.Call;
import dev.hatchery.server.rest.dispatch.Guard;
import dev.hatchery.server.rest.dispatch.Report;
import dev.hatchery.server.rest.dispatch.Route;
import dev.hatchery.server.rest.http.Response;
import static dev.hatchery.server.rest.dispatch.Route.WORLD;

import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.command.Outcome;
import dev.hatchery.engine.command.Result;
import dev.hatchery.engine.error.Problem;
import dev.hatchery.engine.json.JsonInput;
import dev.hatchery.engine.json.JsonOutput;
import dev.hatchery.engine.json.Member;
import dev.hatchery.engine.json.Members;
import dev.hatchery.engine.json.ProblemJson;
import dev.hatchery.engine.json.RulesJson;
import dev.hatchery.engine.model.Names;
import dev.hatchery.engine.value.JsonArray;
import dev.hatchery.server.config.Limit;
import dev.hatchery.server.host.model.Applied;
import dev.hatchery.server.host.model.LogLine;
import dev.hatchery.server.host.model.Ticked;
import dev.hatchery.server.host.writer.Write;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Running a world: ticks, the clock, single systems and scripts, and what they print. */
public final class RunRoutes {
  private static final int DEFAULT_LOG_LINES = 1000;
  private static final Member<Long> COUNT = Member.natural("count");
  private static final Member<Double> DT = Member.number("dt");
  private static final Member<List<String>> COLLECT =
      new Member<>("collect", in -> Names.checkAll("resource", in.words()));
  private static final Member<String> SCRIPT = Member.string("script");
  private static final Member<JsonArray> ARGS = new Member<>("args", JsonInput::array);
  private static final Member<Boolean> RUNNING = Member.bool("running");

  public static final List<Route> ROUTES =
      List.of(
          Route.post(WORLD + "/tick", Guard.WRITER, RunRoutes::tick).rehearsable(),
          Route.post(WORLD + "/systems/{name}/run", Guard.WRITER, RunRoutes::run).rehearsable(),
          Route.post(WORLD + "/eval", Guard.ADMIN, RunRoutes::eval).rehearsable(),
          Route.put(WORLD + "/clock", Guard.WRITER, RunRoutes::clock),
          Route.get(WORLD + "/log", Guard.READER, RunRoutes::log).taking("after", "limit"));

  private RunRoutes() {}

  /** A failed tick is an answer like any other, because the ticks before it stand. */
  static int status(Ticked ticked) {
    Problem failure = ticked.failure();
    return failure == null ? Response.OK : failure.code().status();
  }

  static void writeTicked(JsonOutput out, Ticked ticked) {
    Problem failure = ticked.failure();
    if (failure == null) {
      out.put("tick", ticked.tick());
    } else {
      ProblemJson.writeMembers(out, failure);
    }
    out.put("seq", ticked.seq());
    writeNotes(out, ticked.logs(), ticked.errors(), ticked.warnings(), ticked.truncated());
  }

  private static CompletableFuture<Response> tick(Call call) {
    Members body = call.members(COUNT, DT, COLLECT);
    return call.writeOrRehearse(
        new Write.Ticks(body.get(COUNT, 1L), body.get(DT), body.get(COLLECT, List.of())),
        new Report<>(
            RunRoutes::status,
            (out, ticked) -> {
              writeTicked(out, ticked);
              out.put("rows", body.has(COLLECT) ? ticked.rows() : null);
            }));
  }

  private static CompletableFuture<Response> run(Call call) {
    Command run =
        new Command.Run(Names.check("system", call.path("name")), call.members(DT).get(DT));
    return call.writeOrRehearse(new Write.Apply(run), Report.ok(RunRoutes::writeOutcome));
  }

  private static CompletableFuture<Response> eval(Call call) {
    Members body = call.members(SCRIPT, ARGS);
    String script = body.require(SCRIPT);
    call.check(Limit.MAX_SCRIPT_CHARS, script.length());
    return call.writeOrRehearse(
        new Write.Apply(new Command.Eval(script, body.get(ARGS, JsonArray.EMPTY))),
        Report.ok(
            (out, applied) -> {
              out.name("result").value(((Result.OfValue) applied.outcome().result()).value());
              writeOutcome(out, applied);
            }));
  }

  private static CompletableFuture<Response> clock(Call call) {
    Members body = call.members(RUNNING, RulesJson.HZ);
    return call.write(
        new Write.Clock(body.get(RUNNING), body.get(RulesJson.HZ)),
        summary -> WorldRoutes.summary(Response.OK, summary));
  }

  private static CompletableFuture<Response> log(Call call) {
    Long after = call.parameters().natural("after");
    List<LogLine> kept = call.world().log(after == null ? 0 : after);
    int size = (int) Math.min(kept.size(), call.parameters().natural("limit", DEFAULT_LOG_LINES));
    List<LogLine> lines =
        after == null ? kept.subList(kept.size() - size, kept.size()) : kept.subList(0, size);
    return CompletableFuture.completedFuture(
        Response.object(out -> out.putArray("lines", lines, RunRoutes::writeLine)));
  }

  private static void writeOutcome(JsonOutput out, Applied applied) {
    Outcome outcome = applied.outcome();
    out.put("tick", outcome.tick()).put("seq", outcome.seq());
    writeNotes(out, outcome.logs(), outcome.errors(), outcome.warnings(), outcome.truncated());
  }

  private static void writeNotes(
      JsonOutput out,
      List<String> logs,
      List<Problem> errors,
      List<String> warnings,
      List<String> truncated) {
    out.put("logs", logs)
        .putArray("errors", errors, ProblemJson::write)
        .put("warnings", warnings)
        .putIfAny("truncated", truncated);
  }

  private static void writeLine(JsonOutput out, LogLine line) {
    out.begin()
        .put("number", line.id())
        .put("tick", line.tick())
        .put("system", line.system())
        .put("text", line.text())
        .end();
  }
}
