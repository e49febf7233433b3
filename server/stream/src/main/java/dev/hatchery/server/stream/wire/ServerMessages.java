package dev.hatchery.server.stream.wire;

import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.command.Answer;
import dev.hatchery.engine.command.Outcome;
import dev.hatchery.engine.command.Result;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.Problem;
import dev.hatchery.engine.json.JsonOutput;
import dev.hatchery.engine.json.ProblemJson;
import dev.hatchery.engine.json.ResultJson;
import dev.hatchery.server.host.model.ClockState;
import dev.hatchery.server.host.model.TickResult;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The server's messages to one socket, all but the parts that subscribers share. */
public record ServerMessages(Encoding encoding, boolean toPlayer) {
  /** The members that a snapshot begins with. */
  public MessageBuilder openSnapshot(
      String sub, Snapshot snapshot, String cursor, List<String> warnings) {
    byte[] heading =
        message(
            "snapshot",
            out ->
                out.put("sub", sub)
                    .put("tick", snapshot.tick())
                    .put("seq", snapshot.seq())
                    .put("cursor", cursor)
                    .putIfAny("warnings", warnings));
    return new MessageBuilder(encoding, heading.length).open(heading);
  }

  public byte[] clock(ClockState clock) {
    return message(
        "clock",
        out ->
            out.put("running", clock.running())
                .put("hz", clock.hz())
                .put("failed", clock.failed())
                .put("tick", clock.tick()));
  }

  public byte[] answer(@Nullable Object ref, Answer answer, long tick, long seq) {
    Problem problem = answer.problem();
    if (problem == null) {
      return message(
          "result",
          out ->
              out.put("ref", ref)
                  .name("value")
                  .value(answer.value())
                  .put("tick", tick)
                  .put("seq", seq));
    }
    boolean failed = problem.code() != ErrorCode.REJECTED && problem.code() != ErrorCode.CONFLICT;
    return error(ref, null, toPlayer && failed ? problem.as(ErrorCode.SCRIPT_ERROR, "") : problem);
  }

  public byte[] unsubscribed(String sub) {
    return message("unsubscribed", out -> out.put("sub", sub));
  }

  public byte[] result(@Nullable Object ref, Outcome outcome) {
    return message(
        "result",
        out -> {
          out.put("ref", ref);
          if (outcome.result() instanceof Result.OfOps batch) {
            ResultJson.writeResults(out, batch);
          }
          out.put("seq", outcome.seq()).putIfAny("warnings", outcome.warnings());
        });
  }

  /** A failure also reports the ticks that stand. Nothing is hidden, as players cannot tick. */
  public byte[] result(@Nullable Object ref, TickResult ticked) {
    Problem failure = ticked.failure();
    return message(
        failure == null ? "result" : "error",
        out -> {
          out.put("ref", ref);
          if (failure == null) {
            out.put("tick", ticked.tick());
          } else {
            ProblemJson.writeMembers(out, failure);
          }
          ResultJson.writeResults(out, ticked.results())
              .put("stopped", ticked.stopped())
              .put("seq", ticked.seq())
              .put("logs", ticked.logs())
              .putArray("errors", ticked.errors(), ProblemJson::write)
              .put("warnings", ticked.warnings())
              .putIfAny("truncated", ticked.truncated())
              .putIfAny("rows", ticked.rows());
        });
  }

  public byte[] error(@Nullable Object ref, @Nullable String sub, Problem problem) {
    Problem shown = toPlayer && isAboutAScript(problem) ? withoutScript(problem) : problem;
    return message(
        "error", out -> ProblemJson.writeMembers(out.put("ref", ref).put("sub", sub), shown));
  }

  private static boolean isAboutAScript(Problem problem) {
    return problem.code() == ErrorCode.SCRIPT_SYNTAX || problem.code().status() == 422;
  }

  /** A script's failure can quote its text, and the hidden state that it was looking at. */
  private static Problem withoutScript(Problem problem) {
    return new Problem(problem.code(), "a script on the server has failed");
  }

  private byte[] message(String type, Consumer<JsonOutput> members) {
    return encoding.encode(
        out -> {
          members.accept(out.begin().put("type", type));
          out.end();
        });
  }
}
