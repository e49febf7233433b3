package dev.hatchery.engine.error;

import org.jspecify.annotations.Nullable;

/**
 * What went wrong, and where, as far as that is known. Each {@code with} method keeps a value that
 * is already there, because the innermost place knows best.
 *
 * @param op the index of the batch op that failed
 * @param module the module that {@code line} is in, if it is not in the system or eval itself
 * @param line the line of the script that failed
 */
public record Problem(
    ErrorCode code,
    String detail,
    @Nullable String field,
    @Nullable Integer op,
    @Nullable String system,
    @Nullable String module,
    @Nullable Integer line,
    @Nullable Long entity,
    @Nullable Long tick,
    @Nullable String traceback) {

  public Problem(ErrorCode code, String detail) {
    this(code, detail, null, null, null, null, null, null, null, null);
  }

  /** The same place, with another code and wording. */
  public Problem as(ErrorCode newCode, String newDetail) {
    return new Problem(
        newCode, newDetail, field, op, system, module, line, entity, tick, traceback);
  }

  public Problem withField(@Nullable String name) {
    return field != null
        ? this
        : new Problem(code, detail, name, op, system, module, line, entity, tick, traceback);
  }

  public Problem withOp(int index) {
    return op != null
        ? this
        : new Problem(code, detail, field, index, system, module, line, entity, tick, traceback);
  }

  public Problem withSystem(String name) {
    return system != null
        ? this
        : new Problem(code, detail, field, op, name, module, line, entity, tick, traceback);
  }

  public Problem withModule(String name) {
    return module != null
        ? this
        : new Problem(code, detail, field, op, system, name, line, entity, tick, traceback);
  }

  public Problem withLine(int number) {
    return line != null
        ? this
        : new Problem(code, detail, field, op, system, module, number, entity, tick, traceback);
  }

  public Problem withEntity(long id) {
    return entity != null
        ? this
        : new Problem(code, detail, field, op, system, module, line, id, tick, traceback);
  }

  public Problem withTick(long number) {
    return tick != null
        ? this
        : new Problem(code, detail, field, op, system, module, line, entity, number, traceback);
  }

  public Problem withTraceback(@Nullable String text) {
    return traceback != null
        ? this
        : new Problem(code, detail, field, op, system, module, line, entity, tick, text);
  }
}
