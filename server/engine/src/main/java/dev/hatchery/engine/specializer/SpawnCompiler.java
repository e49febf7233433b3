package dev.hatchery.engine.specializer;

import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.ISTORE;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.script.DirectSpawns;
import dev.hatchery.engine.script.WorldAccess;
import dev.hatchery.engine.site.Checks;
import dev.hatchery.engine.site.SpawnSite;
import dev.hatchery.engine.site.SpecializedRun;
import dev.hatchery.engine.site.TagSite;
import dev.hatchery.engine.specializer.bytecode.Assembler;
import dev.hatchery.engine.specializer.operand.Coercions;
import dev.hatchery.engine.specializer.operand.LocalTable;
import dev.hatchery.engine.specializer.operand.Results;
import dev.hatchery.engine.specializer.operand.StoredPath;
import dev.hatchery.engine.specializer.operand.Value;
import dev.hatchery.engine.specializer.speculation.Guess;
import dev.hatchery.engine.storage.SpawnFields;
import dev.hatchery.engine.value.ValueInternals;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Compiles {@code world.ent} and {@code world.spawn} whose tables are kept in locals, into calls of
 * {@link DirectSpawns}. It guesses that they take the entity. Null leaves the call to the general
 * tier.
 */
final class SpawnCompiler {
  static final Set<String> NAMES = Set.of("world.ent", "world.spawn");

  private static final Set<Object> OPTIONS = Set.of("prototype", "template", "tags", "data");

  /** A table can hold itself. Past this depth it is left to be a real one. */
  private static final int MAX_RECORD_DEPTH = 3;

  /** What a call was given, with nil for what it was not. */
  private record Parts(Value prototype, Value template, Value tags, Value data, int steps) {}

  private final Compilation pass;

  SpawnCompiler(Compilation pass) {
    this.pass = pass;
  }

  @Nullable Results call(String name, List<Value> arguments, Object node) {
    Parts parts = parts(name, arguments);
    if (parts == null || !pass.allows(Guess.DIRECT_SPAWN, node) || !isDirect(parts)) {
      return null;
    }
    Assembler code = pass.code;
    code.charge(WorldCosts.WORLD_CALL + parts.steps);
    pushTags(parts.tags);
    int tags = code.keep(ASTORE);
    int guess = pass.guess(Guess.DIRECT_SPAWN, node);
    int spawns = begin(parts.data, guess, node);
    int prototype =
        parts.prototype instanceof Value.Row row
            ? pass.fields.required(row, node).local()
            : StoredPath.NO_LOCAL;
    code.load(ALOAD, spawns);
    code.load(ALOAD, tags);
    if (prototype != StoredPath.NO_LOCAL) {
      code.load(ILOAD, prototype);
      code.call(DirectSpawns.class, "finishAsCopy");
    } else if (Coercions.constant(parts.template) instanceof String template) {
      code.constant(template);
      code.call(DirectSpawns.class, "finishFromTemplate");
    } else {
      code.call(DirectSpawns.class, "finish");
    }
    int row = code.keep(ISTORE);
    code.load(ILOAD, row);
    pass.check(Checks.class, "requireRow", guess);
    return Results.of(new Value.Row(row, false, Tags.NONE));
  }

  private static @Nullable Parts parts(String name, List<Value> arguments) {
    if (name.equals("world.ent")) {
      Value data = arguments.size() > 1 ? arguments.get(1) : Value.NIL;
      return new Parts(Value.NIL, Value.NIL, arguments.get(0), data, 0);
    }
    return arguments.get(0) instanceof LocalTable options && OPTIONS.containsAll(options.keys())
        ? new Parts(
            options.read("prototype"),
            options.read("template"),
            options.read("tags"),
            options.read("data"),
            WorldCosts.SPAWN_OPTIONS)
        : null;
  }

  private static boolean isDirect(Parts parts) {
    boolean hasBase =
        parts.template.equals(Value.NIL)
            ? parts.prototype.equals(Value.NIL) || parts.prototype instanceof Value.Row
            : parts.prototype.equals(Value.NIL)
                && Coercions.constant(parts.template) instanceof String name
                && Cell.isPlainText(Cell.of(name));
    return hasBase
        && (parts.data instanceof LocalTable data
            ? hasPlainKeys(data)
            : parts.data.equals(Value.NIL));
  }

  private static boolean hasPlainKeys(LocalTable table) {
    return table.keys().stream().allMatch(DirectSpawns::isPlainField);
  }

  private void pushTags(Value tags) {
    Assembler code = pass.code;
    if (tags.equals(Value.NIL)) {
      code.constant(Tags.NONE);
    } else if (Coercions.constant(tags) instanceof String list) {
      code.charge(list.length() / WorldCosts.LOOKUP_CHARS_PER_STEP);
      code.constant(pass.sites.tags(list));
      code.call(TagSite.class, "tags");
    } else {
      code.run();
      code.call(SpecializedRun.class, "world");
      pass.coerce.pushBoxed(tags);
      code.call(WorldAccess.class, "tags");
    }
  }

  /** Begins the spawn with its own fields, and returns the local that holds it. */
  private int begin(Value data, int guess, Object node) {
    Assembler code = pass.code;
    List<String> names =
        data instanceof LocalTable table
            ? table.keys().stream().map(String.class::cast).toList()
            : List.of();
    code.charge(DirectSpawns.stepsToCopy(names.size()));
    code.allocate((long) WorldCosts.COPY_BYTES_PER_ENTRY * names.size());
    code.constant(pass.sites.add(new SpawnSite(names)));
    code.call(SpawnSite.class, "beginSpawn");
    int spawns = code.keep(ASTORE);
    for (int i = 0; i < names.size(); i++) {
      Value value = ((LocalTable) data).read(names.get(i));
      if (value instanceof LocalTable table && holdsNumbers(table, node)) {
        setRecord(table, spawns, i, guess, node);
        continue;
      }
      value = copyIfRecord(value, spawns, 0);
      code.load(ALOAD, spawns);
      code.push(i);
      code.call(DirectSpawns.class, pass.fields.pushToStore(value) ? "setNumber" : "set");
      pass.check(Checks.class, "require", guess);
    }
    return spawns;
  }

  private boolean holdsNumbers(LocalTable table, Object node) {
    boolean guesses = pass.allows(Guess.NUMBER_MEMBERS, node);
    return !table.keys().isEmpty()
        && table.keys().size() <= SpawnFields.MAX_RECORD_SIZE
        && hasPlainKeys(table)
        && table.sortedNames().stream()
            .map(table::read)
            .allMatch(
                value -> Coercions.isNumber(value) || (guesses && value instanceof Value.Mixed));
  }

  /** Gives the field at that index a table of numbers, with no object made of it. */
  private void setRecord(LocalTable table, int spawns, int index, int guess, Object node) {
    Assembler code = pass.code;
    List<String> keys = table.sortedNames();
    pass.constructors.countCopy(keys.size(), 0);
    code.load(ALOAD, spawns);
    code.push(index);
    code.constant(ValueInternals.zeros(keys));
    code.call(DirectSpawns.class, "setRecord");
    int record = code.keep(ASTORE);
    for (int i = 0; i < keys.size(); i++) {
      Value value = table.read(keys.get(i));
      if (value instanceof Value.Mixed mixed) {
        code.load(ALOAD, mixed.other());
        pass.check(Checks.class, "requireNumber", pass.guess(Guess.NUMBER_MEMBERS, node));
        value = pass.coerce.inLocal(mixed.number());
      }
      code.load(ALOAD, record);
      code.push(i);
      pass.coerce.pushNumber(value);
      code.call(DirectSpawns.class, "setMember");
      pass.check(Checks.class, "require", guess);
    }
  }

  /**
   * Makes the stored object of a local table with named members, which is inside so many others.
   * Any other value is returned as it is.
   */
  private Value copyIfRecord(Value value, int spawns, int depth) {
    if (!(value instanceof LocalTable table)
        || depth == MAX_RECORD_DEPTH
        || table.keys().isEmpty()
        || !hasPlainKeys(table)) {
      return value;
    }
    List<String> keys = table.sortedNames();
    List<Value> members =
        keys.stream().map(key -> copyIfRecord(table.read(key), spawns, depth + 1)).toList();
    Assembler code = pass.code;
    pass.constructors.countCopy(keys.size(), depth);
    code.load(ALOAD, spawns);
    code.constant(ValueInternals.zeros(keys));
    pass.coerce.pushArray(members);
    code.push(depth + 1);
    code.call(DirectSpawns.class, "object");
    return pass.coerce.keepBoxed();
  }
}
