package dev.hatchery.engine.specializer;

import static org.objectweb.asm.Opcodes.*;

import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.model.Query;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.rules.ModelCosts;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.script.WorldTable;
import dev.hatchery.engine.site.NearSite;
import dev.hatchery.engine.site.PositionSite;
import dev.hatchery.engine.site.QuerySite;
import dev.hatchery.engine.site.SpecializedRun;
import dev.hatchery.engine.site.TagSite;
import dev.hatchery.engine.specializer.bytecode.Assembler;
import dev.hatchery.engine.specializer.operand.Activation;
import dev.hatchery.engine.specializer.operand.Allocation;
import dev.hatchery.engine.specializer.operand.Coercions;
import dev.hatchery.engine.specializer.operand.LocalTable;
import dev.hatchery.engine.specializer.operand.Results;
import dev.hatchery.engine.specializer.operand.Value;
import dev.hatchery.engine.specializer.speculation.Guess;
import dev.hatchery.engine.specializer.speculation.Uses;
import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.value.LuaStrings;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Compiles the {@code world} calls that take and give rows into calls of {@code SpecializedRun},
 * whose slow ones are listed in {@code OutOfLineCalls}. It returns null for any other, which then
 * calls the general tier's function.
 */
final class WorldCompiler {
  private static final Set<String> ON_ENTITY = Set.of("world.get", "world.exists", "world.del");
  private static final Set<String> ON_TAGS = Set.of("world.has", "world.tag", "world.unt");
  private static final String NEAR = "world.near";
  private static final String FIND = "world.find";
  private static final String PICK = "world.pick";
  private static final String OFFSET = "world.offset";
  private static final String COUNT = "world.count";
  private static final String FIRST = "world.first";
  private static final String REJECT = "world.reject";
  private static final Set<String> OTHERS =
      Set.of(NEAR, FIND, PICK, OFFSET, COUNT, FIRST, REJECT, EventCompiler.EMIT);

  /** Parsing a longer query is left to the run, which pays for it. */
  private static final int MAX_QUERY_LENGTH = 256;

  private static final Set<List<Object>> POINT_KEYS = Set.of(List.of("x", "y"), List.of(1.0, 2.0));

  private final Compilation pass;
  private int tickLocal;
  private @Nullable PositionSite positions;

  WorldCompiler(Compilation pass) {
    this.pass = pass;
  }

  /** Reads {@code world.tick} ahead of all loops, so that the JIT can take tests of it out too. */
  void begin() {
    pass.code.run();
    pass.code.call(SpecializedRun.class, "tick");
    tickLocal = pass.code.keep(DSTORE);
  }

  Value tick() {
    return pass.coerce.inLocal(tickLocal);
  }

  @Nullable Results call(String name, Results arguments, int wanted, Object node, Activation in) {
    boolean known =
        ON_ENTITY.contains(name)
            || ON_TAGS.contains(name)
            || OTHERS.contains(name)
            || SpawnCompiler.NAMES.contains(name);
    List<Value> values = known ? pass.calls.counted(arguments, node) : null;
    if (values != null && name.equals(REJECT)) {
      return reject(values, in);
    }
    if (values == null || values.isEmpty()) {
      return null;
    }
    if (name.equals(NEAR) || name.equals(FIND)) {
      return search(name, values, node, in);
    }
    if (SpawnCompiler.NAMES.contains(name)) {
      return new SpawnCompiler(pass).call(name, values, node);
    }
    if (name.equals(EventCompiler.EMIT)) {
      return pass.events.emit(values, node);
    }
    if (name.equals(PICK)) {
      return pick(values);
    }
    if (name.equals(COUNT) || name.equals(FIRST)) {
      return ofMatches(name, values);
    }
    if (name.equals(OFFSET)) {
      // How many results there are depends on the world's settings, which may change.
      return wanted == Results.ALL ? null : offset(values, wanted, node);
    }
    Value entity = values.get(0);
    if (!(entity instanceof Value.Row || pass.operators.takesAsNumber(entity, node))) {
      return null;
    }
    if (ON_ENTITY.contains(name)) {
      return onEntity(name, entity, node);
    }
    return values.size() == 2 && Coercions.constant(values.get(1)) instanceof String list
        ? onTags(name, entity, list, node)
        : null;
  }

  /** The read-only fields of the query at that index; null unless it is a sound constant. */
  static @Nullable Tags readOnlyFields(List<Value> arguments, int index) {
    if (index >= arguments.size() || arguments.get(index).equals(Value.NIL)) {
      return Tags.NONE;
    }
    if (Coercions.constant(arguments.get(index)) instanceof String query
        && query.length() <= MAX_QUERY_LENGTH) {
      try {
        return Query.parse(LuaStrings.toTextLossy(query)).readOnly();
      } catch (HatcheryException malformed) {
        return null;
      }
    }
    return null;
  }

  private Results onEntity(String name, Value entity, Object node) {
    Assembler code = pass.code;
    code.charge(WorldCosts.WORLD_CALL);
    if (name.equals("world.del")) {
      code.run();
      pushLiveRow(entity, false, node);
      code.call(SpecializedRun.class, "delete");
      return Results.NONE;
    }
    pushLiveRow(entity, true, node);
    if (name.equals("world.get")) {
      return Results.of(new Value.Row(code.keep(ISTORE), true, Tags.NONE));
    }
    // Only -1 has the sign bit.
    code.push(-1);
    code.instruction(IXOR);
    code.push(Integer.SIZE - 1);
    code.instruction(IUSHR);
    return Results.of(new Value.Truth(code.keep(ISTORE)));
  }

  private Results onTags(String name, Value entity, String list, Object node) {
    Assembler code = pass.code;
    code.charge(WorldCosts.WORLD_CALL + (list.length() / WorldCosts.LOOKUP_CHARS_PER_STEP));
    TagSite site = pass.sites.tags(list);
    if (!name.equals("world.has")) {
      code.constant(site);
      pushAnyRow(entity, node);
      code.push(name.equals("world.tag") ? 1 : 0);
      code.call(TagSite.class, "retag");
      if (!pass.setting.components().isEmpty()) {
        pass.writes.anywhere();
      }
      return Results.NONE;
    }
    if (entity instanceof Value.Row row) {
      // A deleted row has no tags.
      return Results.of(has(site, pass.fields.required(row, node).local(), node));
    }
    pushLiveRow(entity, false, node);
    return Results.of(has(site, code.keep(ISTORE), node));
  }

  /** Whether the row in that local has a tag. */
  Value has(TagSite site, int row, Object node) {
    Assembler code = pass.code;
    Assembler.Target end = new Assembler.Target();
    Assembler.Target missed = new Assembler.Target();
    int has = code.newLocals(1);
    if (pass.shortCuts.pushArchetype(row, missed)) {
      code.constant(site);
      code.instruction(SWAP);
      code.call(TagSite.class, "verdict");
      code.instruction(DUP);
      code.store(ISTORE, has);
      code.push(1);
      code.instruction(IUSHR);
      code.jump(IFEQ, end);
    }
    code.place(missed);
    code.constant(site);
    code.load(ILOAD, row);
    pass.check(TagSite.class, "has", pass.guess(Guess.NO_ERROR, node));
    code.store(ISTORE, has);
    code.place(end);
    return new Value.Truth(has);
  }

  /** Pushes a row that may be deleted, and so have no tags, or -1. */
  private void pushAnyRow(Value entity, Object node) {
    if (entity instanceof Value.Row row) {
      pass.code.load(ILOAD, pass.fields.required(row, node).local());
    } else {
      pushLiveRow(entity, false, node);
    }
  }

  /** Pushes the row of an entity or an id, or -1 if it is gone. */
  private void pushLiveRow(Value entity, boolean mayBeNil, Object node) {
    Assembler code = pass.code;
    code.run();
    if (entity instanceof Value.Row row) {
      code.load(ILOAD, (mayBeNil ? row : pass.fields.required(row, node)).local());
      code.call(SpecializedRun.class, "ifLive");
    } else if (Coercions.isNumber(entity)) {
      pass.coerce.pushNumber(entity);
      code.call(SpecializedRun.class, "rowOfId");
    } else {
      // What is read from a field can only be an id.
      pass.use(entity, Uses.AS_NUMBER);
      pass.coerce.pushBoxed(entity);
      pass.check(
          SpecializedRun.class,
          mayBeNil ? "rowOfOptional" : "rowOf",
          pass.guess(Guess.OPERANDS, node));
    }
  }

  /** Both searches take their query third. */
  private @Nullable Results search(String name, List<Value> values, Object node, Activation in) {
    Tags readOnly = readOnlyFields(values, 2);
    Allocation allocation = in.facts.allocation(node);
    if (readOnly == null
        || allocation.escapes
        || Coercions.constant(values.get(0)) instanceof WorldTable) {
      return null;
    }
    pass.code.charge(WorldCosts.WORLD_CALL);
    Boolean live = name.equals(NEAR) ? liveOption(values) : null;
    if (live == null || !nearBySite(values, live, node)) {
      pass.code.run();
      pass.coerce.pushArray(live != null && values.size() > 3 ? values.subList(0, 3) : values);
      pass.code.call(
          SpecializedRun.class,
          name.equals(FIND) ? "find" : Boolean.TRUE.equals(live) ? "nearNow" : "near");
    }
    return Results.of(new Value.NearRows(pass.code.keep(ASTORE), readOnly, allocation));
  }

  /** Whether a {@code world.near} with those arguments is live; null unless that is constant. */
  private static @Nullable Boolean liveOption(List<Value> values) {
    if (values.size() < 4) {
      return Boolean.FALSE;
    }
    return (values.size() == 4
            && values.get(3) instanceof LocalTable options
            && options.keys().equals(List.of("live"))
            && Coercions.constant(options.read("live")) instanceof Boolean live)
        ? live
        : null;
  }

  /** Pushes the rows around an entity or a plain point, or else does nothing and says so. */
  private boolean nearBySite(List<Value> values, boolean live, Object node) {
    Value centre = values.get(0);
    List<Value> given = new ArrayList<>();
    if (centre instanceof LocalTable point
        && point.metatable == null
        && POINT_KEYS.contains(point.keys())) {
      point.keys().forEach(key -> given.add(point.read(key)));
    } else if (!(centre instanceof Value.Row)) {
      return false;
    }
    given.add(values.size() > 1 ? values.get(1) : Value.NIL);
    if (!given.stream().allMatch(value -> pass.operators.takesAsNumber(value, node))) {
      return false;
    }
    List<Value> numbers = given.stream().map(value -> pass.coerce.number(value, node)).toList();
    Value.Row row = centre instanceof Value.Row entity ? pass.fields.required(entity, node) : null;
    String query =
        values.size() > 2 && Coercions.constant(values.get(2)) instanceof String text ? text : "";
    pass.code.constant(pass.sites.add(new NearSite(positions(), query, live)));
    if (row != null) {
      pass.code.load(ILOAD, row.local());
    }
    numbers.forEach(pass.coerce::pushNumber);
    pass.check(
        NearSite.class,
        row != null ? "aroundRow" : "aroundPoint",
        pass.guess(Guess.NO_ERROR, node));
    return true;
  }

  private PositionSite positions() {
    if (positions == null) {
      positions = pass.sites.add(new PositionSite());
    }
    return positions;
  }

  private @Nullable Results pick(List<Value> values) {
    Tags readOnly = readOnlyFields(values, 0);
    if (readOnly == null) {
      return null;
    }
    pass.draws = true;
    pass.code.charge(WorldCosts.WORLD_CALL);
    pass.code.run();
    pass.coerce.pushArray(values);
    pass.code.call(SpecializedRun.class, "pick");
    return Results.of(new Value.Row(pass.code.keep(ISTORE), true, readOnly));
  }

  private @Nullable Results ofMatches(String name, List<Value> values) {
    Tags readOnly = readOnlyFields(values, 0);
    if (readOnly == null || !(Coercions.constant(values.get(0)) instanceof String query)) {
      return null;
    }
    pass.code.charge(WorldCosts.WORLD_CALL);
    pass.code.constant(pass.sites.add(new QuerySite(query)));
    pass.code.call(QuerySite.class, name.equals(COUNT) ? "count" : "first");
    return Results.of(
        name.equals(COUNT)
            ? pass.coerce.keepNumber()
            : new Value.Row(pass.code.keep(ISTORE), true, readOnly));
  }

  /** The code returns here, which is far quicker than throwing. The call's steps stay spent. */
  private @Nullable Results reject(List<Value> values, Activation in) {
    OptionalInt frames = pass.calls.framesInLine(in);
    if (frames.isEmpty()) {
      return null;
    }
    // It costs what raising it and unwinding world.reject and those frames would.
    pass.code.charge(WorldCosts.WORLD_CALL + (long) Costs.UNWIND_STEPS * (2 + frames.getAsInt()));
    pass.code.spendNow();
    pass.code.run();
    pass.coerce.pushArray(values);
    pass.code.push(pass.writes.areNone() ? 0 : 1);
    pass.code.call(SpecializedRun.class, "reject");
    pass.code.leave();
    return Results.NONE;
  }

  private @Nullable Results offset(List<Value> values, int wanted, Object node) {
    if (values.size() != 2
        || !(values.get(0) instanceof Value.Row from)
        || !(values.get(1) instanceof Value.Row to)) {
      return null;
    }
    Assembler code = pass.code;
    List<Value.Row> ends =
        List.of(pass.fields.required(from, node), pass.fields.required(to, node));
    code.charge(WorldCosts.WORLD_CALL + ModelCosts.OFFSET);
    PositionSite site = positions();
    Assembler.Target measured = new Assembler.Target();
    Runnable pushEnds =
        () -> {
          code.constant(site);
          ends.forEach(end -> code.load(ILOAD, end.local()));
        };
    pushEnds.run();
    code.call(PositionSite.class, "tryMeasure");
    code.jump(IFNE, measured);
    pushEnds.run();
    pass.check(PositionSite.class, "measure", pass.guess(Guess.NO_ERROR, node));
    code.place(measured);
    List<Value> way = new ArrayList<>();
    for (int axis = 0; axis < Math.min(wanted, 3); axis++) {
      code.constant(site);
      code.push(axis);
      code.call(PositionSite.class, "measured");
      int number = code.keep(DSTORE);
      if (axis < 2) {
        way.add(pass.coerce.inLocal(number));
      } else {
        code.constant(site);
        code.call(PositionSite.class, "thirdAxis");
        way.add(new Value.Mixed(number, code.keep(ASTORE), null));
      }
    }
    return new Results(way, Results.NO_TAIL);
  }
}
