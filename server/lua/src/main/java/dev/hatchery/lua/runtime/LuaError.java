package dev.hatchery.lua.runtime;

import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.error.ErrorSite;
import dev.hatchery.lua.error.LuaException;
import dev.hatchery.lua.error.OperandError;
import dev.hatchery.lua.value.LuaStrings;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An error that {@code pcall} can catch. One thrown by a host function or a {@link HostTable} gets
 * the calling line put before its message.
 */
public final class LuaError extends LuaException {
  private static final long serialVersionUID = 1;
  private static final int MAX_MESSAGE_LENGTH = 4096;
  private static final int MAX_SKETCHED_FIELDS = 8;
  private static final int MAX_SKETCHED_LENGTH = 200;

  private transient @Nullable Object value;
  private @Nullable String description;
  private @Nullable String field;
  private String builtin = "?";

  /** How many more levels to unwind to reach the one whose position the message starts with. */
  private int levels;

  /** Rewords the message once the first level says how the operands were reached. */
  private transient @Nullable OperandError operandError;

  /** Takes a message as Unicode text. */
  public LuaError(String message) {
    this(message, null, null);
  }

  /** Takes a message and the field involved, as Unicode text, and a cause for the host to read. */
  public LuaError(String message, @Nullable String field, @Nullable Throwable cause) {
    super(cause);
    this.value = LuaStrings.fromText(message);
    this.field = field;
    this.levels = 1;
  }

  public LuaError(OperandError operandError) {
    this(operandError.message("?", null), 1);
    this.operandError = operandError;
  }

  private LuaError(@Nullable Object value, int level) {
    super(null);
    this.value = value;
    this.levels = level;
  }

  /** What {@code error(value, level)} raises. A string is a Lua string. */
  public static LuaError of(@Nullable Object value, int level) {
    boolean positioned = level > 0 && (value instanceof String || value instanceof Double);
    return new LuaError(value, positioned ? level : 0);
  }

  /** The value that {@code pcall} returns. */
  public @Nullable Object value() {
    return value;
  }

  /** The name of the field involved, as Unicode text, if there is one. */
  public @Nullable String field() {
    return field;
  }

  @Override
  public String getMessage() {
    String message = description != null ? description : LuaValues.toPlainString(value);
    if (message == null) {
      return "(error object is a " + LuaValues.typeName(value) + " value)";
    }
    return LuaStrings.toTextLossy(
        message.length() > MAX_MESSAGE_LENGTH
            ? message.substring(0, MAX_MESSAGE_LENGTH) + "..."
            : message);
  }

  /** Words an error object by its {@code __tostring}, its {@code message}, or its first fields. */
  void describe(LuaState state) {
    if (!(value instanceof LuaTable table)) {
      return;
    }
    Object handler = Metamethods.of(table, "__tostring", state);
    Object text = table.getField("message");
    if (handler != null) {
      Calls.Outcome outcome = Calls.protect(handler, LuaFunction.results(table), state);
      text = outcome.succeeded() ? LuaFunction.first(outcome.results()) : text;
    }
    description = text instanceof String message ? message : sketch(table);
  }

  private static @Nullable String sketch(LuaTable table) {
    List<String> fields = new ArrayList<>();
    for (int i = 0; i < Math.min(table.used, MAX_SKETCHED_FIELDS); i++) {
      String shown = LuaValues.toPlainString(table.values[i]);
      if (table.keys[i] instanceof String name
          && shown != null
          && name.length() + shown.length() < MAX_SKETCHED_LENGTH) {
        fields.add(name + " = " + shown);
      }
    }
    return fields.isEmpty()
        ? null
        : "(error object is a table value: " + String.join(", ", fields) + ")";
  }

  /** Putting the position before a message copies it. */
  @Override
  public long steps() {
    return super.steps()
        + (value instanceof String text ? text.length() / Costs.COPIED_BYTES_PER_STEP : 0);
  }

  @Override
  public void leaveBuiltin(String name) {
    if (hasUnwound()) {
      operandError = null;
      levels--;
    } else if (operandError instanceof OperandError.BadArgument) {
      value = operandError.message(name, null);
    } else {
      operandError = null;
    }
    super.leaveBuiltin(name);
    builtin = name;
  }

  @Override
  protected boolean atLevel(Frame frame, ErrorSite site) {
    if (operandError != null) {
      value = operandError.message(builtin, site);
      ErrorSite.Origin culprit = site.operand(operandError.operand());
      if (culprit.kind().equals("field") && !culprit.name().equals("?")) {
        field = LuaStrings.toTextLossy(culprit.name());
      }
      operandError = null;
    }
    if (--levels != 0) {
      return false;
    }
    String position = LuaStrings.fromText(frame.chunkName()) + ":" + frame.line() + ": ";
    value = position + LuaValues.toPlainString(value);
    return true;
  }
}
