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
  private transient @Nullable List<Problem> errors;
  private transient @Nullable List<String> warnings;
  private transient @Nullable List<String> truncated;
  private transient @Nullable List<BatchResult.Op> results;

  ProblemException(Problem problem) {
    super(problem.code() + ": " + problem.detail(), null);
    this.problem = problem;
  }

  /** From a problem document, or a stream's {@code error}. */
  static ProblemException read(JsonNode reply) {
    ProblemException failure = of(Json.reply(reply, Problem.class));
    failure.rows = Json.list(reply.path("rows"), JsonNode.class);
    failure.logs = Json.list(reply.path("logs"), String.class);
    failure.errors = Json.list(reply.path("errors"), Problem.class);
    failure.warnings = Json.list(reply.path("warnings"), String.class);
    failure.truncated = Json.list(reply.path("truncated"), String.class);
    failure.results = Json.list(reply.path("results"), BatchResult.Op.class);
    return failure;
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

  /** If a request for ticks failed part of the way, the rows of the ticks that stand. */
  public List<JsonNode> rows() {
    return rows == null ? List.of() : rows;
  }

  /** Likewise, what scripts printed in those ticks. */
  public List<String> logs() {
    return logs == null ? List.of() : logs;
  }

  /** Likewise, the errors that they skipped. */
  public List<Problem> errors() {
    return errors == null ? List.of() : errors;
  }

  /** Likewise, what looked like a mistake in them. */
  public List<String> warnings() {
    return warnings == null ? List.of() : warnings;
  }

  /** Which of those lists were cut at their limit. */
  public List<String> truncated() {
    return truncated == null ? List.of() : truncated;
  }

  /** Likewise, one for each operation of {@link Ticks#ops}, if the first tick stands. */
  public List<BatchResult.Op> results() {
    return results == null ? List.of() : results;
  }
}
