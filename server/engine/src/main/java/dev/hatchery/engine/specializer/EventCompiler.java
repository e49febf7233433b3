package dev.hatchery.engine.specializer;

import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.model.Event;
import dev.hatchery.engine.model.Names;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.script.DirectSpawns;
import dev.hatchery.engine.site.EmitSite;
import dev.hatchery.engine.site.EventShape;
import dev.hatchery.engine.specializer.bytecode.Assembler;
import dev.hatchery.engine.specializer.operand.Activation;
import dev.hatchery.engine.specializer.operand.Allocation;
import dev.hatchery.engine.specializer.operand.Coercions;
import dev.hatchery.engine.specializer.operand.LocalTable;
import dev.hatchery.engine.specializer.operand.Results;
import dev.hatchery.engine.specializer.operand.Value;
import dev.hatchery.engine.specializer.speculation.Guess;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.lua.runtime.HostTable;
import dev.hatchery.lua.runtime.LuaTable;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Compiles a handler's event and {@code world.emit}, so that neither needs a table. */
final class EventCompiler {
  static final String EMIT = "world.emit";

  private final Compilation pass;

  EventCompiler(Compilation pass) {
    this.pass = pass;
  }

  /** The handler's event, guessing that all are like this one; null if it has to be a table. */
  @Nullable Value argument(Event sample, Activation handler) {
    Object node = handler.function;
    Object dataNode = handler.function.body();
    Allocation whole = handler.facts.allocation(Event.class);
    Allocation data = handler.facts.allocation(JsonObject.class);
    if (whole.escapes || !pass.allows(Guess.EVENT_SHAPE, node)) {
      return null;
    }
    EventShape expected =
        new EventShape(
            sample,
            !data.escapes
                && pass.allows(Guess.EVENT_SHAPE, dataNode)
                && EventShape.hasRecord(sample),
            pass.guess(Guess.EVENT_SHAPE, node),
            pass.guess(Guess.EVENT_SHAPE, dataNode),
            pass.setting.scratch());
    pass.sites.add(expected);
    List<String> keys = expected.keys();
    LocalTable event = new LocalTable(pass, Set.of(whole), expected.model());
    for (int i = 0; i < keys.size(); i++) {
      LuaTable model = expected.modelUnder(keys.get(i));
      Value value = model == null ? valueAt(expected, i) : members(expected, data, model);
      pass.constructors.start(event, keys.get(i), value);
    }
    return event;
  }

  private Value members(EventShape expected, Allocation allocation, LuaTable model) {
    LocalTable data = new LocalTable(pass, Set.of(allocation), model);
    List<String> members = expected.members();
    for (int i = 0; i < members.size(); i++) {
      pass.constructors.start(data, members.get(i), valueAt(expected, expected.keys().size() + i));
    }
    return data;
  }

  private Value valueAt(EventShape expected, int index) {
    pass.code.constant(expected);
    pass.code.push(index);
    pass.code.call(EventShape.class, "value");
    return pass.coerce.keepBoxed();
  }

  /** Null leaves the call to the general tier's function. */
  @Nullable Results emit(List<Value> arguments, Object node) {
    String name = arguments.size() <= 2 ? checkedName(arguments.get(0)) : null;
    if (name == null) {
      return null;
    }
    Assembler code = pass.code;
    code.charge(WorldCosts.WORLD_CALL + WorldCosts.EMIT);
    Value data = arguments.size() > 1 ? arguments.get(1) : Value.NIL;
    if (data instanceof LocalTable table
        && table.keys().stream().allMatch(DirectSpawns::isFreeKey)
        && pass.allows(Guess.NOT_NIL, node)) {
      List<String> keys = table.sortedNames();
      List<Value> values = keys.stream().map(table::read).toList();
      pass.constructors.countCopy(keys.size(), 0);
      code.constant(pass.sites.add(new EmitSite(name, keys)));
      pass.coerce.pushArray(values);
      pass.check(EmitSite.class, "emitRecord", pass.guess(Guess.NOT_NIL, node));
    } else {
      code.constant(pass.sites.add(new EmitSite(name, List.of())));
      pass.coerce.pushBoxed(data);
      code.call(EmitSite.class, "emit");
    }
    return Results.of(pass.coerce.keepNumber());
  }

  private static @Nullable String checkedName(Value value) {
    try {
      return Coercions.constant(value) instanceof String name && HostTable.isPlainName(name)
          ? Names.event(name)
          : null;
    } catch (HatcheryException refused) {
      return null;
    }
  }
}
