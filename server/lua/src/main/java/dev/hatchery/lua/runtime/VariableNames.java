package dev.hatchery.lua.runtime;

import static java.util.Objects.requireNonNull;

import dev.hatchery.lua.syntax.Variable;
import dev.hatchery.lua.value.LuaStrings;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Names a state's tables by the shortest way to reach them from a variable, for warnings. It
 * searches once, when first asked, and is confined to its state's thread.
 */
final class VariableNames {
  private static final int MAX_PATH_LENGTH = 60;

  private final LuaState state;
  private final List<Object> loaded = new ArrayList<>();
  private final IdentityHashMap<Object, String> names = new IdentityHashMap<>();
  private final Deque<Object> unvisited = new ArrayDeque<>();

  /** It looks only at what was born after this. */
  private final long horizon;

  private boolean searched;

  VariableNames(LuaState state, long horizon) {
    this.state = state;
    this.horizon = horizon;
  }

  /** Names for what a run has loaded, at a cost in proportion to that alone. */
  VariableNames bornAfter(long birth) {
    return new VariableNames(state, birth);
  }

  /** Takes note of a top level's result. */
  void addRoot(@Nullable Object result) {
    if (result != null) {
      loaded.add(result);
    }
    names.clear();
    searched = false;
  }

  String of(LuaTable table) {
    if (!searched) {
      searched = true;
      search();
    }
    return LuaStrings.toTextLossy(names.getOrDefault(table, "a table"));
  }

  String of(LuaTable table, String field) {
    String name = LuaStrings.toTextLossy(field);
    if (table == state.globals()) {
      return name;
    }
    return of(table) + "." + name;
  }

  private void search() {
    reach(state.globals(), "_G");
    loaded.forEach(result -> reach(result, "the script's result"));
    reach(state.stringMetatable(), "the strings' metatable");
    visitAll();
    visit(state.modules.loaded, "");
    visitAll();
  }

  private void visitAll() {
    while (!unvisited.isEmpty()) {
      Object next = unvisited.remove();
      if (next instanceof LuaTable table) {
        visit(table, table == state.globals() ? "" : requireNonNull(names.get(table)));
      } else if (next instanceof LuaClosure closure) {
        for (Variable variable : closure.tree().upvalues()) {
          reach(closure.upvalue(variable), variable.name());
        }
      }
    }
  }

  private void visit(LuaTable table, String path) {
    String own = path.isEmpty() ? "_G" : path;
    for (int i = 0; i < table.length; i++) {
      reach(table.sequence[i], own);
    }
    for (int i = 0; i < table.used; i++) {
      Object value = table.values[i];
      if (value instanceof LuaTable
          && table.keys[i] instanceof String key
          && path.length() + key.length() < MAX_PATH_LENGTH) {
        reach(value, path.isEmpty() ? key : path + "." + key);
      } else if (value != null) {
        reach(value, own);
      }
      reach(table.keys[i], own);
    }
    reach(table.metatable, own);
  }

  private void reach(@Nullable Object value, String name) {
    long birth =
        value instanceof LuaTable table
            ? table.birth
            : value instanceof LuaClosure closure ? closure.birth : 0;
    if (value != null && birth > horizon && names.putIfAbsent(value, name) == null) {
      unvisited.add(value);
    }
  }
}
