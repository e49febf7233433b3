package dev.hatchery.client;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * The server's account of a failure. A member that does not apply is null.
 *
 * @param status the HTTP status
 * @param code a stable word for programs, such as {@code script_error}
 * @param detail a sentence for people
 * @param field the member or field at fault
 * @param op the index of the batch operation at fault
 * @param system the system at fault
 * @param module the module at fault
 * @param line the line of the script at fault
 * @param entity the entity at fault
 * @param tick the tick that failed
 * @param traceback the Lua calls that led there
 */
public record Problem(
    int status,
    String code,
    String detail,
    @Nullable String field,
    @Nullable Integer op,
    @Nullable String system,
    @Nullable String module,
    @Nullable Integer line,
    @Nullable Long entity,
    @Nullable Long tick,
    @Nullable String traceback)
    implements Serializable {
  static Problem of(int status, String code, String detail) {
    return new Problem(status, code, detail, null, null, null, null, null, null, null, null);
  }
}
