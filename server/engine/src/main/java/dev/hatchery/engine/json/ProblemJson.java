package dev.hatchery.engine.json;

import dev.hatchery.engine.error.Problem;
import org.jspecify.annotations.Nullable;

/** Problems, in the form of {@code application/problem+json}. */
public final class ProblemJson {
  private ProblemJson() {}

  /** Writes a problem, or a JSON null. */
  public static void write(JsonOutput out, @Nullable Problem problem) {
    if (problem == null) {
      out.value(null);
    } else {
      writeMembers(out.begin(), problem).end();
    }
  }

  /** Writes a problem's members into an open object. */
  public static JsonOutput writeMembers(JsonOutput out, Problem problem) {
    return out.put("status", problem.code().status())
        .put("code", problem.code().code())
        .put("detail", problem.detail())
        .put("field", problem.field())
        .put("op", problem.op())
        .put("system", problem.system())
        .put("module", problem.module())
        .put("line", problem.line())
        .put("entity", problem.entity())
        .put("tick", problem.tick())
        .put("traceback", problem.traceback());
  }
}
