package dev.hatchery.engine.script;

import dev.hatchery.engine.code.Rejection;
import dev.hatchery.engine.command.Message;
import dev.hatchery.engine.error.Wording;
import dev.hatchery.engine.model.Names;
import dev.hatchery.engine.model.RulesVersion;
import dev.hatchery.engine.rules.ModelCosts;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.state.WorldProperties;
import dev.hatchery.engine.storage.Rows;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.lua.operation.Args;
import dev.hatchery.lua.runtime.AnyTable;
import dev.hatchery.lua.runtime.LuaError;
import dev.hatchery.lua.runtime.LuaFunction;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.value.LuaStrings;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The {@code world} functions that decide what runs: events, other systems and behaviours. */
final class FlowFunctions {
  private static final List<String> EMIT_OPTIONS = List.of("to", "about", "after");
  private static final List<String> OPEN_OPTIONS = List.of("subjects", "resources");
  private static final double MAX_DELAY = 1e15;
  private static final int MAX_REJECTION_BYTES = 1024;

  private FlowFunctions() {}

  static void register(BiConsumer<String, WorldTable.Body> table) {
    table.accept("emit", FlowFunctions::emit);
    table.accept("invoke", FlowFunctions::invoke);
    table.accept(
        "run",
        (context, arguments) -> {
          context.runNested(text(context, arguments, 0));
          return LuaFunction.NONE;
        });
    table.accept(
        "stop",
        (context, arguments) -> {
          context.state.stop();
          return LuaFunction.NONE;
        });
  }

  private static String text(RunContext context, @Nullable Object[] arguments, int index) {
    return context.values.toStoredText(Args.string(arguments, index, context.values.lua), "a name");
  }

  private static Object emit(RunContext context, @Nullable Object[] arguments) {
    context.values.lua.charge(WorldCosts.EMIT);
    String name = Names.event(text(context, arguments, 0));
    Object data = context.values.toStored(Args.get(arguments, 1), "data", 0);
    WorldProperties properties = context.state.properties();
    Object id =
        properties.rules() == RulesVersion.FIRST
            ? LuaFunction.NONE
            : (Object) (double) properties.nextEventId();
    if (Args.get(arguments, 2) == null) {
      context.state.emit(name, data, 0, null, null, null);
      return id;
    }
    AnyTable options = Args.table(arguments, 2);
    Arguments.checkOptions(options, EMIT_OPTIONS);
    Object after = Objects.requireNonNullElse(options.get("after"), 0.0);
    if (!(after instanceof Double delay
        && delay >= 0
        && delay <= MAX_DELAY
        && delay == Math.rint(delay))) {
      throw new LuaError("'after' must be a whole number of ticks, 0 or more");
    }
    Object to = options.get("to");
    Object about = options.get("about");
    context.state.emit(
        name,
        data,
        delay.longValue(),
        null,
        to == null
            ? null
            : context.arguments.strings(to, "to").stream()
                .map(subject -> context.values.toStoredText(subject, "to"))
                .toList(),
        about == null ? null : Arguments.id(about, "about"));
    return id;
  }

  static Object send(RunContext context, @Nullable Object[] arguments) {
    return post(
        context,
        new Message.Send(
            text(context, arguments, 0),
            text(context, arguments, 1),
            context.values.toStored(Args.get(arguments, 2), "data", 0)));
  }

  static Object open(RunContext context, @Nullable Object[] arguments) {
    String pattern = text(context, arguments, 0);
    if (Args.get(arguments, 1) == null) {
      return post(context, new Message.Open(pattern, List.of(), JsonObject.EMPTY));
    }
    AnyTable options = Args.table(arguments, 1);
    Arguments.checkOptions(options, OPEN_OPTIONS);
    Object given = options.get("subjects");
    List<String> subjects =
        given == null ? List.of() : context.arguments.strings(given, "subjects");
    Object stored = context.values.toStored(options.get("resources"), "resources", 0);
    if (!(Objects.requireNonNullElse(stored, JsonObject.EMPTY) instanceof JsonObject resources)) {
      throw new LuaError("'resources' must be a table of values by name");
    }
    context.values.lua.charge(
        (long) ModelCosts.OPEN_PER_NAME * (subjects.size() + resources.size()));
    return post(
        context,
        new Message.Open(
            pattern,
            subjects.stream()
                .map(subject -> context.values.toStoredText(subject, "subjects"))
                .toList(),
            resources));
  }

  private static Object post(RunContext context, Message message) {
    context.values.lua.charge(ModelCosts.SEND);
    context.state.send(message);
    // One that was not refused is small enough for an int.
    context.values.lua.charge(WorldCosts.text((int) message.bytes()));
    return LuaFunction.NONE;
  }

  /** Takes nil too, as a field that holds no event's id gives. */
  static Object cancel(RunContext context, @Nullable Object[] arguments) {
    context.values.lua.charge(ModelCosts.CANCEL);
    Object given = Args.any(arguments, 0);
    if (given != null && !(given instanceof Double)) {
      throw Args.expected("an event's id", arguments, 0);
    }
    return given instanceof Double id
        && id == id.longValue()
        && context.state.cancel(id.longValue());
  }

  static Object lock(RunContext context, @Nullable Object[] arguments) {
    if (!(Args.get(arguments, 0) instanceof Boolean locked)) {
      throw Args.expected("a boolean", arguments, 0);
    }
    context.state.setLocked(locked);
    return LuaFunction.NONE;
  }

  static Object close(RunContext context, @Nullable Object[] unusedArguments) {
    context.state.close();
    return LuaFunction.NONE;
  }

  static Rejection rejection(RunContext context, @Nullable Object[] arguments) {
    if (!context.handlesEvents) {
      throw new LuaError("world.reject needs an event to reject, so only a handler can call it");
    }
    LuaState lua = context.values.lua;
    String given = Args.get(arguments, 0) == null ? "rejected" : Args.string(arguments, 0, lua);
    String message = given.substring(0, Math.min(given.length(), MAX_REJECTION_BYTES));
    lua.charge(ModelCosts.REJECT + WorldCosts.text(message.length()));
    return new Rejection(LuaStrings.toTextLossy(message));
  }

  private static @Nullable Object invoke(RunContext context, @Nullable Object[] arguments) {
    LuaState lua = context.values.lua;
    String event = Args.string(arguments, 1, lua);
    int row = context.arguments.row(arguments, 0);
    EntityHandle entity =
        arguments[0] instanceof EntityHandle handle
            ? handle
            : row == Rows.NONE ? null : context.handle(row);
    Object behaviour = entity == null ? null : entity.get(event);
    if (behaviour == null) {
      return LuaFunction.NONE;
    }
    String field = LuaStrings.toTextLossy(event);
    if (!(behaviour instanceof String path && path.lastIndexOf('.') > 0)) {
      throw new LuaError(
          Wording.quote(field) + " must name a behaviour as \"module.function\"", field, null);
    }
    lua.charge(WorldCosts.INVOKE + path.length() / WorldCosts.INVOKE_CHARS_PER_STEP);
    int dot = path.lastIndexOf('.');
    Object target =
        lua.require(path.substring(0, dot)) instanceof AnyTable module
            ? module.get(path.substring(dot + 1))
            : null;
    if (!(target instanceof LuaFunction function)) {
      throw new LuaError(
          Wording.quote(field)
              + " names "
              + Wording.quote(LuaStrings.toTextLossy(path))
              + ", but the module has no such function",
          field,
          null);
    }
    lua.allocateValues(arguments.length);
    @Nullable Object[] passed = Arrays.copyOfRange(arguments, 1, arguments.length);
    passed[0] = entity;
    return function.invoke(lua, passed);
  }
}
