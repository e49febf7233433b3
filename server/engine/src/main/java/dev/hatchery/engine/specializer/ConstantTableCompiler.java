package dev.hatchery.engine.specializer;

import static java.util.Objects.requireNonNull;
import static org.objectweb.asm.Opcodes.*;
import static org.objectweb.asm.Opcodes.ISUB;

import dev.hatchery.engine.site.Checks;
import dev.hatchery.engine.site.KeySet;
import dev.hatchery.engine.specializer.bytecode.Assembler;
import dev.hatchery.engine.specializer.operand.Coercions;
import dev.hatchery.engine.specializer.operand.StoredPath;
import dev.hatchery.engine.specializer.operand.Value;
import dev.hatchery.engine.specializer.speculation.Constants;
import dev.hatchery.engine.specializer.speculation.Guess;
import dev.hatchery.lua.runtime.LuaTable;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Compiles look-ups by computed keys in tables that do not change, such as {@code MAP[y][x]} and
 * {@code KINDS[e.kind].speed}. Each step works out an index among {@link Constants}, and guesses
 * that its key is one of theirs. Only the last reads an array. None of it costs steps.
 */
final class ConstantTableCompiler {
  /** The values that something may be, and the local that says which, unless there is one. */
  private record Choice(Constants among, int index) {}

  private final Compilation pass;
  private final Constants.Room room = new Constants.Room();
  private final IdentityHashMap<LuaTable, Constants> roots = new IdentityHashMap<>();
  private final IdentityHashMap<Constants.Entries, KeySet> keySets = new IdentityHashMap<>();
  private final IdentityHashMap<Value, Choice> choices = new IdentityHashMap<>();

  ConstantTableCompiler(Compilation pass) {
    this.pass = pass;
  }

  /** Null leaves it to the table itself. */
  @Nullable Value read(IndexCompiler.Access access) {
    Choice from = choiceOf(access.target());
    if (from == null || !assumes(from.among, access)) {
      return null;
    }
    Object key = access.constantKey();
    if (key != null) {
      Constants under = from.index == StoredPath.NO_LOCAL ? null : from.among.under(key);
      return under == null ? null : load(new Choice(under, from.index), access);
    }
    Constants.Entries entries =
        pass.allows(Guess.KNOWN_KEY, access.node()) ? pushIndex(from.among, access) : null;
    if (entries == null) {
      return null;
    }
    Assembler code = pass.code;
    if (from.index != StoredPath.NO_LOCAL) {
      code.load(ILOAD, from.index);
      code.push(entries.width());
      code.instruction(IMUL);
      code.instruction(IADD);
    }
    return load(new Choice(entries.values(), code.keep(ISTORE)), access);
  }

  /** What {@code ipairs} gives of a list that does not change; null leaves it to the table. */
  @Nullable Constants elementsOf(Value list) {
    if (!(Coercions.constant(list) instanceof LuaTable table)) {
      return null;
    }
    Constants root = requireNonNull(choiceOf(list)).among;
    Constants.Entries entries = root.tables().isEmpty() ? null : root.numbered();
    return entries != null
            && entries.first() == 1
            && IntStream.rangeClosed(1, entries.width()).allMatch(at -> table.peek(at) != null)
            && pass.setting.assumptions().assume(table, null)
        ? entries.values()
        : null;
  }

  /** The one of those whose position, from 1, is in that local. */
  Value element(Constants elements, int position, IndexCompiler.Access access) {
    pass.code.load(ILOAD, position);
    pass.code.push(1);
    pass.code.instruction(ISUB);
    return load(new Choice(elements, pass.code.keep(ISTORE)), access);
  }

  /** Hears of a write to what may be one of these tables, which spares a run that is undone. */
  void written(IndexCompiler.Access access) {
    Choice choice = choices.get(access.target());
    for (LuaTable table : choice == null ? List.<LuaTable>of() : choice.among.tables()) {
      pass.learnt(pass.setting.assumptions().isWritten(table, nameOf(access)));
    }
  }

  private @Nullable Choice choiceOf(Value target) {
    return Coercions.constant(target) instanceof LuaTable table
        ? new Choice(
            roots.computeIfAbsent(table, unused -> new Constants(table, room)), StoredPath.NO_LOCAL)
        : choices.get(target);
  }

  private boolean assumes(Constants among, IndexCompiler.Access access) {
    return !among.tables().isEmpty()
        && among.tables().stream()
            .allMatch(table -> pass.setting.assumptions().assume(table, nameOf(access)));
  }

  private static @Nullable String nameOf(IndexCompiler.Access access) {
    return access.named() ? access.name() : null;
  }

  /** Pushes the key's place among those that it returns; or does nothing, and returns null. */
  private Constants.@Nullable Entries pushIndex(Constants among, IndexCompiler.Access access) {
    Value key = access.key();
    Constants.Entries names = Coercions.isUnknown(key) ? among.named() : null;
    if (names == null) {
      return pass.operators.takesAsNumber(key, access.node()) ? pushPosition(among, access) : null;
    }
    pass.code.constant(keySets.computeIfAbsent(names, unused -> new KeySet(names.names())));
    int guess = pass.guess(Guess.KNOWN_KEY, access.node());
    if (key instanceof Value.Mixed mixed && mixed.isCell()) {
      pass.coerce.pushMixed(mixed);
      pass.check(KeySet.class, "indexOfCell", guess);
    } else {
      pass.coerce.pushBoxed(key);
      pass.check(KeySet.class, "indexOf", guess);
    }
    return names;
  }

  private Constants.@Nullable Entries pushPosition(Constants among, IndexCompiler.Access access) {
    Constants.Entries numbers = among.numbered();
    if (numbers != null) {
      Value key = pass.coerce.number(access.key(), access.node());
      Value.Floor floor = Coercions.floorOf(key);
      pass.coerce.pushNumber(floor == null ? key : floor.of());
      pass.code.push(numbers.first() - (floor == null ? 0 : floor.plus()));
      pass.code.push(numbers.width());
      pass.check(
          Checks.class,
          floor == null ? "offset" : "offsetOfFloor",
          pass.guess(Guess.KNOWN_KEY, access.node()));
    }
    return numbers;
  }

  /** The JIT drops the read of a table that is only looked into. */
  private Value load(Choice choice, IndexCompiler.Access access) {
    Assembler code = pass.code;
    Object array = choice.among.array();
    code.constant(array);
    code.load(ILOAD, choice.index);
    if (array instanceof double[]) {
      code.instruction(DALOAD);
      Value.Num number = pass.coerce.keepNumber();
      byte[] offsets = pass.grids.areInUse() ? choice.among.offsets() : null;
      if (offsets == null) {
        return number;
      }
      code.constant(offsets);
      code.load(ILOAD, choice.index);
      code.instruction(BALOAD);
      return pass.coerce.withWhole(number, code.keep(ISTORE), -Byte.MIN_VALUE);
    } else if (array instanceof boolean[]) {
      code.instruction(BALOAD);
      return new Value.Truth(code.keep(ISTORE));
    }
    code.instruction(AALOAD);
    List<Object> names = choice.among.fewNames();
    Value value =
        names.isEmpty()
            ? pass.indexes.keep(access)
            : new Value.Boxed(code.keep(ASTORE), null, names);
    choices.put(value, choice);
    return value;
  }
}
