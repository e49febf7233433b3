package dev.hatchery.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The server refused a request. The subclass says why, and {@link #problem()} says where. */
public class ProblemException extends HatcheryException {
  private static final long serialVersionUID = 1;

  /** What the server said. */
  private final Problem problem;

  // Set before it is thrown, if at all.
  private transient @Nullable List<JsonNode> rows;
  private transient @Nullable List<String> logs;

  ProblemException(Problem problem) {
    super(problem.code() + ": " + problem.detail(), null);
    this.problem = problem;
  }

  static ProblemException of(Problem problem) {
    if (problem.code().equals("script_syntax")) {
      return new ScriptException(problem);
    }
    return switch (problem.status()) {
      case 400, 413 -> new InvalidRequestException(problem);
      case 401, 403 -> new AccessDeniedException(problem);
      case 404, 410 -> new NotFoundException(problem);
      case 409 -> new ConflictException(problem);
      case 422 -> new ScriptException(problem);
      case 429, 502, 503, 504 -> new UnavailableException(problem);
      default -> new ProblemException(problem);
    };
  }

  /** All that the server said. */
  public Problem problem() {
    return problem;
  }

  /** The problem's code, such as {@code not_found}. */
  public String code() {
    return problem.code();
  }

  /** If {@link World#tick(Ticks)} failed part of the way, the rows of the ticks that stand. */
  public List<JsonNode> rows() {
    return rows == null ? List.of() : rows;
  }

  /** Likewise, what scripts printed in those ticks. */
  public List<String> logs() {
    return logs == null ? List.of() : logs;
  }

  /** Takes what the reply says of the ticks that stand. */
  ProblemException withTicksOf(JsonNode reply) {
    rows = Json.list(reply.path("rows"), JsonNode.class);
    logs = Json.list(reply.path("logs"), String.class);
    return this;
  }
}
