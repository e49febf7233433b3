package dev.hatchery.engine.specializer.operand;

import dev.hatchery.lua.runtime.LuaTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A table that is kept in JVM locals, because nothing needs it as an object. Its keys and its
 * metatable are known at each point of the code, and no field is nil. So they can change only in
 * the {@link PassState#stretch} that made it.
 */
public final class LocalTable implements Value {
  /** The expressions that may have made it. */
  public final Set<Allocation> origins;

  public @Nullable LuaTable metatable;

  /** A real table with the same keys, which tells what adding one costs; null in a copy. */
  public final @Nullable LuaTable model;

  private final PassState pass;
  private final long stretch;
  private final Map<Object, Value> fields = new LinkedHashMap<>();

  /** The fields that are assigned outside its stretch. */
  private final Map<Object, Join> varying = new HashMap<>();

  /** Whether it is a copy or has been copied, and so must not change. */
  private boolean frozen;

  public LocalTable(PassState pass, Set<Allocation> origins, @Nullable LuaTable model) {
    this.pass = pass;
    this.origins = origins;
    this.model = model;
    stretch = pass.stretch();
  }

  public static LocalTable copyFrom(
      PassState pass, Set<Allocation> origins, @Nullable LuaTable metatable) {
    LocalTable copy = new LocalTable(pass, origins, null);
    copy.metatable = metatable;
    copy.frozen = true;
    return copy;
  }

  public List<Object> keys() {
    return new ArrayList<>(fields.keySet());
  }

  /** Its keys in a stored object's order. They must all be strings. */
  public List<String> sortedNames() {
    return fields.keySet().stream().map(String.class::cast).sorted().toList();
  }

  public boolean has(Object key) {
    return fields.containsKey(key);
  }

  /** The result of {@code #}: its number keys are 1 to n. */
  public int length() {
    return (int) fields.keySet().stream().filter(Double.class::isInstance).count();
  }

  public Value read(Object key) {
    Join join = varying.get(key);
    return join != null
        ? pass.coerce.settle(join.read(false))
        : fields.getOrDefault(key, Value.NIL);
  }

  /** Whether its keys and metatable can be changed here. */
  public boolean isOpen() {
    return !frozen && stretch == pass.stretch();
  }

  /** Gives it a new field, with a settled value. */
  public void start(Object key, Value value) {
    fields.put(key, value);
  }

  /** Keeps a field that it has in a join from now on. */
  public void vary(Object key, Join join) {
    join.assign(read(key));
    varying.put(key, join);
  }

  /** Assigns a settled value to a field that it has. */
  public void write(Object key, Value value) {
    Join join = varying.get(key);
    if (frozen) {
      pass.coerce.escape(this);
    } else if (join != null) {
      join.assign(value);
    } else if (isOpen()) {
      fields.put(key, value);
      pass.code.pin();
    } else {
      origins.forEach(origin -> origin.varying.putIfAbsent(key, new Join.Type()));
      pass.learnt(true);
    }
  }

  public boolean canBeCopied() {
    return varying.isEmpty() && fields.values().stream().noneMatch(LocalTable.class::isInstance);
  }

  public void freeze() {
    frozen = true;
  }
}
