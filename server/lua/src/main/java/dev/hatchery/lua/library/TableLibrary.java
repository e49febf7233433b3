package dev.hatchery.lua.library;

import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.error.LuaException;
import dev.hatchery.lua.operation.Args;
import dev.hatchery.lua.runtime.AnyTable;
import dev.hatchery.lua.runtime.Builtin;
import dev.hatchery.lua.runtime.LuaError;
import dev.hatchery.lua.runtime.LuaFunction;
import dev.hatchery.lua.runtime.LuaState;
import dev.hatchery.lua.runtime.LuaTable;
import dev.hatchery.lua.runtime.LuaValues;
import dev.hatchery.lua.runtime.Metamethods;
import dev.hatchery.lua.runtime.Operators;
import dev.hatchery.lua.runtime.Unboxed;
import dev.hatchery.lua.runtime.Varargs;
import dev.hatchery.lua.value.LuaMath;
import dev.hatchery.lua.value.LuaRandom;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** {@code table}. As in Lua 5.2, it honours {@code __len} and no other metamethod. */
final class TableLibrary {
  private static final int MAX_RESULTS = 1_000_000;

  private TableLibrary() {}

  static Library create() {
    return new Library("table")
        .function("concat", TableLibrary::concat)
        .function(new Insert())
        .function("maxn", TableLibrary::maxn)
        .function("move", TableLibrary::move)
        .function("pack", TableLibrary::pack)
        .function(new Remove())
        .function("sort", TableLibrary::sort)
        .function("unpack", TableLibrary::unpack);
  }

  /** With what rules 2 added. */
  static Library createWithShuffle() {
    return create().function("shuffle", TableLibrary::shuffle);
  }

  static Object unpack(LuaState state, @Nullable Object[] args) {
    AnyTable table = Args.table(args, 0);
    int first = Args.integer(args, 1, 1, state);
    int last = Args.get(args, 2) == null ? length(table, state) : Args.integer(args, 2, state);
    if ((long) last - first >= MAX_RESULTS) {
      throw new LuaError("too many results to unpack");
    }
    return read(table, first, last, state);
  }

  private static Object concat(LuaState state, @Nullable Object[] args) {
    AnyTable table = Args.table(args, 0);
    String separator = Args.string(args, 1, "", state);
    int first = Args.integer(args, 2, 1, state);
    int last = Args.get(args, 3) == null ? length(table, state) : Args.integer(args, 3, state);
    Buffer joined = new Buffer(state);
    for (long i = first; i <= last; i++) {
      state.charge(Costs.CONCAT_ELEMENT_STEPS);
      Object element = table.getAt((int) i);
      String text = LuaValues.toLuaString(element, state);
      if (text == null) {
        throw new LuaError(
            "invalid value ("
                + LuaValues.typeName(element)
                + ") at index "
                + i
                + " in table for 'concat'");
      }
      (i == first ? joined : joined.add(separator)).add(text);
    }
    return joined.finish();
  }

  private static Object insert(LuaState state, @Nullable Object[] args) {
    AnyTable table = Args.table(args, 0);
    int length = length(table, state);
    if (args.length != 2 && args.length != 3) {
      throw new LuaError("wrong number of arguments to 'insert'");
    }
    int position = args.length == 2 ? length + 1 : Args.integer(args, 1, state);
    insertAt(table, length, position, args[args.length - 1], state);
    return LuaFunction.NONE;
  }

  private static void insertAt(
      AnyTable table, int length, int position, @Nullable Object value, LuaState state) {
    if (position < 1 || position - 1 > length) {
      throw Args.bad(1, "position out of bounds");
    }
    if (length == table.length()) {
      table.insert(position, value);
    } else {
      write(table, position + 1, read(table, position, length, state));
      table.setAt(position, value);
    }
  }

  private static @Nullable Object remove(LuaState state, @Nullable Object[] args) {
    AnyTable table = Args.table(args, 0);
    int length = length(table, state);
    return removeAt(table, length, Args.integer(args, 1, length, state), state);
  }

  private static @Nullable Object removeAt(
      AnyTable table, int length, int position, LuaState state) {
    if (position != length && (position < 1 || position - 1 > length)) {
      throw Args.bad(0, "position out of bounds");
    }
    if (position >= 1 && position <= length && length == table.length()) {
      return table.remove(position);
    }
    Object removed = table.getAt(position);
    if (table instanceof LuaTable) {
      write(table, position, read(table, position + 1, length, state));
      table.setAt(Math.max(position, length), null);
    }
    return removed;
  }

  private static Object move(LuaState state, @Nullable Object[] args) {
    AnyTable source = Args.table(args, 0);
    int first = Args.integer(args, 1, state);
    int last = Args.integer(args, 2, state);
    int to = Args.integer(args, 3, state);
    AnyTable destination = Args.get(args, 4) == null ? source : Args.table(args, 4);
    if ((long) to + last - first >= Integer.MAX_VALUE) {
      throw Args.bad(3, "destination wrap around");
    }
    write(destination, to, read(source, first, last, state));
    return destination;
  }

  private static Object pack(LuaState state, @Nullable Object[] args) {
    LuaTable table = LuaTable.ofElements(Varargs.join(LuaFunction.NONE, args, state), state);
    table.set("n", (double) args.length);
    return table;
  }

  private static Object maxn(LuaState state, @Nullable Object[] args) {
    AnyTable table = Args.table(args, 0);
    double largest = 0;
    for (Object key = table.nextKey(null); key != null; key = table.nextKey(key)) {
      state.charge(Costs.MAXN_KEY_STEPS);
      largest = key instanceof Double number ? LuaMath.max(largest, number) : largest;
    }
    return largest;
  }

  private static Object sort(LuaState state, @Nullable Object[] args) {
    AnyTable table = Args.table(args, 0);
    int length = length(table, state);
    if (Args.get(args, 1) != null && !(args[1] instanceof LuaFunction)) {
      throw Args.expected("function", args, 1);
    }
    table.reorder(
        new MergeSort((LuaFunction) Args.get(args, 1), state).sort(read(table, 1, length, state)));
    return LuaFunction.NONE;
  }

  private static Object shuffle(LuaState state, @Nullable Object[] args) {
    AnyTable table = Args.table(args, 0);
    long key = LuaRandom.keyFrom(state.nextRandomFor("table.shuffle"));
    @Nullable Object[] elements = read(table, 1, length(table, state), state);
    state.charge((long) Costs.SHUFFLE_ELEMENT_STEPS * elements.length);
    int[] places = new int[elements.length];
    Arrays.setAll(places, place -> place);
    LuaRandom.shuffle(places, key);
    @Nullable Object[] shuffled = new Object[elements.length];
    Arrays.setAll(shuffled, place -> elements[places[place]]);
    table.reorder(shuffled);
    return table;
  }

  private static @Nullable Object[] read(AnyTable table, int first, int last, LuaState state) {
    long count = Math.max(0, (long) last - first + 1);
    state.allocateValues(count);
    state.charge(count * Costs.ELEMENT_STEPS);
    @Nullable Object[] elements = new Object[(int) count];
    for (int i = 0; i < count; i++) {
      elements[i] = table.getAt(first + i);
    }
    return elements;
  }

  /** Values go in upwards and nils downwards, so that an array never has a hole on the way. */
  private static void write(AnyTable table, int first, @Nullable Object[] elements) {
    for (int i = 0; i < elements.length; i++) {
      if (elements[i] != null) {
        table.setAt(first + i, elements[i]);
      }
    }
    for (int i = elements.length - 1; i >= 0; i--) {
      if (elements[i] == null) {
        table.setAt(first + i, null);
      }
    }
  }

  private static int length(AnyTable table, LuaState state) {
    if (Metamethods.metatable(table, state) == null) {
      return table.length();
    }
    Double length = LuaValues.toNumber(Unboxed.box(Operators.length(table, state), state), state);
    if (length == null) {
      throw new LuaError("object length is not a number");
    }
    return length.intValue();
  }

  private static final class Insert extends Builtin {
    Insert() {
      super("table.insert", TableLibrary::insert);
    }

    @Override
    public @Nullable Object call(LuaState state, @Nullable Object a, @Nullable Object b) {
      if (a instanceof AnyTable table && enter(state)) {
        try {
          int length = length(table, state);
          insertAt(table, length, length + 1, b, state);
          leave(state);
          return NONE;
        } catch (LuaException error) {
          throw failed(error);
        }
      }
      return super.call(state, a, b);
    }

    @Override
    public @Nullable Object call(
        LuaState state, @Nullable Object a, @Nullable Object b, @Nullable Object c) {
      if (a instanceof AnyTable table && b instanceof Double position && enter(state)) {
        try {
          insertAt(table, length(table, state), position.intValue(), c, state);
          leave(state);
          return NONE;
        } catch (LuaException error) {
          throw failed(error);
        }
      }
      return super.call(state, a, b, c);
    }
  }

  private static final class Remove extends Builtin {
    Remove() {
      super("table.remove", TableLibrary::remove);
    }

    @Override
    public @Nullable Object call(LuaState state, @Nullable Object a) {
      if (a instanceof AnyTable table && enter(state)) {
        try {
          int length = length(table, state);
          Object removed = removeAt(table, length, length, state);
          leave(state);
          return removed;
        } catch (LuaException error) {
          throw failed(error);
        }
      }
      return super.call(state, a);
    }

    @Override
    public @Nullable Object call(LuaState state, @Nullable Object a, @Nullable Object b) {
      if (a instanceof AnyTable table && b instanceof Double position && enter(state)) {
        try {
          Object removed = removeAt(table, length(table, state), position.intValue(), state);
          leave(state);
          return removed;
        } catch (LuaException error) {
          throw failed(error);
        }
      }
      return super.call(state, a, b);
    }
  }
}
