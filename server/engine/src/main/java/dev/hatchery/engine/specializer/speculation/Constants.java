package dev.hatchery.engine.specializer.speculation;

import static java.util.Objects.requireNonNull;

import dev.hatchery.lua.cost.Costs;
import dev.hatchery.lua.runtime.LuaTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The values that one look-up in constant tables can give, in a row, so that an index stands for
 * one. Where they are all tables, looking further gives another such row. It belongs to one pass.
 */
public final class Constants {
  private static final int MAX_TABLES = 512;
  private static final int MAX_NAMES = 256;
  private static final int FEW_VALUES = 32;

  /** How much longer than its tables a row may be, since no budget counts it. */
  private static final int MAX_SPREAD = 4;

  /**
   * What is under some keys, table by table.
   *
   * @param names the keys, or none if they are the {@code width} whole numbers from {@code first}
   */
  public record Entries(Constants values, int width, int first, List<String> names) {}

  /** How many more values one pass may copy. */
  public static final class Room {
    private int left = 1 << 17;

    private boolean take(long count) {
      boolean fits = count <= left;
      left -= fits ? (int) count : 0;
      return fits;
    }
  }

  private final @Nullable Object[] values;
  private final Room room;

  /** The distinct values, if those are a few tables with no metatable; otherwise none. */
  private final List<LuaTable> tables;

  private final Map<Object, Constants> byKey = new HashMap<>();
  private @Nullable Entries numbered;
  private @Nullable Entries named;
  private @Nullable Object array;

  public Constants(LuaTable table, Room room) {
    this(new Object[] {table}, room);
  }

  private Constants(@Nullable Object[] values, Room room) {
    this.values = values;
    this.room = room;
    tables = distinctTables(values);
  }

  private static List<LuaTable> distinctTables(@Nullable Object[] values) {
    Set<LuaTable> tables = Collections.newSetFromMap(new IdentityHashMap<>());
    List<LuaTable> inOrder = new ArrayList<>();
    for (Object value : values) {
      if (!(value instanceof LuaTable table)
          || table.metatable() != null
          || table.entryCount() > MAX_NAMES
          || tables.size() > MAX_TABLES) {
        return List.of();
      }
      if (tables.add(table)) {
        inOrder.add(table);
      }
    }
    return inOrder;
  }

  /** None if it cannot be looked into. */
  public List<LuaTable> tables() {
    return tables;
  }

  /** The distinct values, if those are a few strings; otherwise none. */
  public List<Object> fewNames() {
    List<Object> names = new ArrayList<>();
    for (Object value : values) {
      if (!(value instanceof String) || values.length > FEW_VALUES) {
        return List.of();
      }
      if (!names.contains(value)) {
        names.add(value);
      }
    }
    return names;
  }

  public int size() {
    return values.length;
  }

  /** The values, as a {@code double[]} or a {@code boolean[]} if they can be. */
  public Object array() {
    if (array != null) {
      return array;
    }
    if (Arrays.stream(values).allMatch(Double.class::isInstance)) {
      array = Arrays.stream(values).mapToDouble(value -> (Double) requireNonNull(value)).toArray();
    } else if (Arrays.stream(values).allMatch(Boolean.class::isInstance)) {
      boolean[] truths = new boolean[values.length];
      for (int i = 0; i < truths.length; i++) {
        truths[i] = Boolean.TRUE.equals(values[i]);
      }
      array = truths;
    } else {
      array = values;
    }
    return array;
  }

  /** The values as bytes, if they are a few small whole numbers and none is -0; otherwise null. */
  public byte @Nullable [] offsets() {
    if (values.length > FEW_VALUES) {
      return null;
    }
    byte[] offsets = new byte[values.length];
    for (int i = 0; i < offsets.length; i++) {
      if (!(values[i] instanceof Double number && number.equals((double) number.byteValue()))) {
        return null;
      }
      offsets[i] = number.byteValue();
    }
    return offsets;
  }

  /** What each table has under one string or number. */
  public @Nullable Constants under(Object key) {
    return byKey.computeIfAbsent(key, unused -> underEach(List.of(key)));
  }

  /** What the tables have under whole numbers, from 0 if any has that key and otherwise from 1. */
  public @Nullable Entries numbered() {
    if (numbered == null) {
      int first = tables.stream().anyMatch(table -> table.getNumbered(0) != null) ? 0 : 1;
      int width = tables.stream().mapToInt(LuaTable::length).max().orElse(0) + 1 - first;
      Constants under =
          isCompact(width)
              ? underEach(IntStream.range(first, first + width).asDoubleStream().boxed().toList())
              : null;
      numbered = under == null ? null : new Entries(under, width, first, List.of());
    }
    return numbered;
  }

  /** What the tables have under the short strings that any of them has as a key. */
  public @Nullable Entries named() {
    if (named == null) {
      List<String> names =
          tables.stream()
              .flatMap(table -> Arrays.stream(table.entryKeys(), 0, table.entryCount()))
              .filter(key -> key instanceof String name && name.length() <= Costs.FREE_KEY_LENGTH)
              .map(String.class::cast)
              .distinct()
              .toList();
      Constants under = isCompact(names.size()) ? underEach(names) : null;
      named = under == null ? null : new Entries(under, names.size(), 0, names);
    }
    return named;
  }

  private boolean isCompact(int width) {
    long held = tables.stream().mapToLong(table -> table.length() + table.entryCount()).sum();
    long cells = (long) width * values.length;
    return width > 0 && cells <= Math.min(MAX_SPREAD * held, room.left);
  }

  private @Nullable Constants underEach(List<?> keys) {
    if (!room.take((long) keys.size() * values.length)) {
      return null;
    }
    @Nullable Object[] found = new Object[keys.size() * values.length];
    int next = 0;
    for (Object value : values) {
      LuaTable table = (LuaTable) requireNonNull(value);
      for (Object key : keys) {
        found[next++] = key instanceof String name ? table.getField(name) : table.get(key);
      }
    }
    return new Constants(found, room);
  }
}
