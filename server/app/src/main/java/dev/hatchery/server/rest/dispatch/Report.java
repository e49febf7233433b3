package dev.hatchery.server.rest.dispatch;

import dev.hatchery.server.rest.http.Response;
import dev.hatchery.engine.json.JsonOutput;
import dev.hatchery.server.host.model.Trial;
import java.util.function.BiConsumer;
import java.util.function.ToIntFunction;

/** How to answer a write that can also be a dry run. */
public record Report<T>(ToIntFunction<T> status, BiConsumer<JsonOutput, T> members) {
  public static <T> Report<T> ok(BiConsumer<JsonOutput, T> members) {
    return new Report<>(result -> Response.OK, members);
  }

  Response of(T result) {
    return Response.object(status.applyAsInt(result), out -> members.accept(out, result));
  }

  /** The answer to a dry run. It compares the two states, which may take long. */
  public Response ofTrial(Trial<T> trial) {
    Difference difference = new Difference(trial.before(), trial.after());
    return Response.object(
        status.applyAsInt(trial.result()),
        out -> {
          members.accept(out, trial.result());
          difference.write(out.name("diff"));
        });
  }
}
