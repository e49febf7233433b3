package dev.hatchery.engine.specializer;

import dev.hatchery.engine.specializer.bytecode.Assembler;
import dev.hatchery.engine.specializer.operand.Activation;
import dev.hatchery.engine.specializer.operand.Coercions;
import dev.hatchery.engine.specializer.operand.LocalTable;
import dev.hatchery.engine.specializer.operand.Value;
import dev.hatchery.lua.runtime.LuaClosure;
import dev.hatchery.lua.runtime.LuaTable;
import dev.hatchery.lua.syntax.Stat;
import dev.hatchery.lua.syntax.TreeWalk;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a loop over a small known table once for each round. Then a key names its column, a
 * function goes in line, and a list that is written in place is never made.
 */
final class UnrollingCompiler {
  private static final int MAX_ROUNDS = 8;

  /** Bounds the size of all rounds together, as {@code FunctionNode} measures it. */
  private static final int MAX_SIZE = 600;

  /** The value is read when the round begins, since an earlier one may assign it. */
  private record Round(Object key, Supplier<Value> value) {}

  private final Compilation pass;

  UnrollingCompiler(Compilation pass) {
    this.pass = pass;
  }

  /** Compiles {@code pairs}, or else {@code ipairs}; or does nothing, and says so. */
  boolean loop(Value table, boolean allKeys, Stat.GenericFor loop, Activation in) {
    List<Round> rounds =
        table instanceof LocalTable local
            ? roundsOf(local, allKeys)
            : Coercions.constant(table) instanceof LuaTable constant
                ? roundsOf(constant, allKeys)
                : List.of();
    if (rounds.isEmpty()
        || rounds.size() > MAX_ROUNDS
        || (long) rounds.size() * (loop.weight() + sizeOfLoops(loop.body())) > MAX_SIZE
        || (Coercions.constant(table) instanceof LuaTable constant
            && !pass.setting.assumptions().assume(constant, null))
        || !pass.repeatsCode()) {
      return false;
    }
    Assembler.Target exit = new Assembler.Target();
    in.loopExits.push(exit);
    for (Round round : rounds) {
      pass.branch(
          () ->
              pass.loops.round(
                  loop, List.of(new Value.Constant(round.key), round.value.get()), in));
    }
    in.loopExits.pop();
    pass.code.place(exit);
    return true;
  }

  /** Its keys cannot change inside the loop; see {@link LocalTable}. */
  private static List<Round> roundsOf(LocalTable table, boolean allKeys) {
    if (table.metatable != null) {
      return List.of();
    }
    // The sequence comes first, and then the names in the order that they were added.
    return Stream.concat(
            table.keys().stream().filter(Double.class::isInstance),
            table.keys().stream().filter(key -> allKeys && key instanceof String))
        .map(key -> new Round(key, () -> table.read(key)))
        .toList();
  }

  /** None for a table with gaps, or of mere numbers, which a loop reads as quickly. */
  private static List<Round> roundsOf(LuaTable table, boolean allKeys) {
    int length = table.length();
    int count = length + (allKeys ? table.entryCount() : 0);
    if (table.metatable() != null || count > MAX_ROUNDS) {
      return List.of();
    }
    List<Round> rounds = new ArrayList<>();
    boolean pays = false;
    for (int i = 0; i < count; i++) {
      Object key = i < length ? Double.valueOf(i + 1) : table.entryKeys()[i - length];
      Object value = i < length ? table.peek(i + 1) : table.entryValue(i - length);
      if (key == null || value == null) {
        return List.of();
      }
      pays |= key instanceof String || isName(value) || holdsNames(value);
      rounds.add(new Round(key, () -> new Value.Constant(value)));
    }
    return pays ? rounds : List.of();
  }

  private static boolean isName(@Nullable Object value) {
    return value instanceof String || value instanceof LuaClosure;
  }

  /** Whether it is an object, or a small record with a string or a function. */
  private static boolean holdsNames(Object value) {
    return value instanceof LuaTable table
        && (table.metatable() != null
            || IntStream.range(0, Math.min(table.entryCount(), MAX_ROUNDS))
                .anyMatch(position -> isName(table.entryValue(position))));
  }

  /** A label can be placed only once, so it counts as too much. */
  private static long sizeOfLoops(List<Stat> body) {
    long size = 0;
    for (Stat stat : body) {
      if (stat instanceof Stat.Label) {
        size += MAX_SIZE;
      } else if (stat instanceof Stat.While loop) {
        size += loop.weight();
      } else if (stat instanceof Stat.Repeat loop) {
        size += loop.weight();
      } else if (stat instanceof Stat.NumericFor loop) {
        size += loop.weight();
      } else if (stat instanceof Stat.GenericFor loop) {
        size += loop.weight();
      }
      for (List<Stat> block : TreeWalk.blocks(stat)) {
        size += sizeOfLoops(block);
      }
    }
    return size;
  }
}
