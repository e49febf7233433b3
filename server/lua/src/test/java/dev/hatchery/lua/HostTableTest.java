package dev.hatchery.lua;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.hatchery.lua.runtime.HostTable;
import dev.hatchery.lua.runtime.LuaError;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class HostTableTest {
  /** An array that refuses holes, as a stored one does. */
  private static final class DenseArray extends HostTable {
    private final List<Object> elements = new ArrayList<>(List.of(3.0, 1.0, 2.0));

    @Override
    public Object get(Object key) {
      return key instanceof Double at && at >= 1 && at <= length()
          ? elements.get(at.intValue() - 1)
          : null;
    }

    @Override
    public void set(Object key, Object value) {
      int index = ((Double) key).intValue() - 1;
      if (value == null && index == length() - 1) {
        elements.remove(index);
      } else if (value != null && index == length()) {
        elements.add(value);
      } else {
        assertThat(value).as("no hole is made").isNotNull();
        elements.set(index, value);
      }
    }

    @Override
    public int length() {
      return elements.size();
    }

    @Override
    public Object nextKey(Object key) {
      double next = key == null ? 1 : (Double) key + 1;
      return next <= length() ? next : null;
    }

    @Override
    public boolean isArray() {
      return true;
    }
  }

  /** A handle with the fields x and name; all handles are equal. */
  private static final class Handle extends HostTable {
    private final TreeMap<String, Object> fields = new TreeMap<>(Map.of("x", 1.0, "name", "orc"));
    private int boxedCalls;

    @Override
    public Object get(Object key) {
      boxedCalls++;
      return key instanceof String name ? fields.get(name) : null;
    }

    @Override
    public void set(Object key, Object value) {
      boxedCalls++;
      if (value instanceof Double number && number.isNaN()) {
        throw new LuaError("NaN is refused", (String) key, null);
      }
      fields.compute((String) key, (name, old) -> value);
    }

    @Override
    public double getNumber(String name) {
      return fields.get(name) instanceof Double number ? number : Double.NaN;
    }

    @Override
    public void setNumber(String name, double value) {
      fields.put(name, value);
    }

    @Override
    public int length() {
      return 0;
    }

    @Override
    public Object nextKey(Object key) {
      return fields.higherKey(key == null ? "" : (String) key);
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Handle;
    }

    @Override
    public int hashCode() {
      return 1;
    }
  }

  private final Handle handle = new Handle();

  @TestFactory
  Stream<DynamicTest> librariesWorkOnThem() {
    return Cases.of(
        """
        return type(a), #a, rawlen(a), rawget(a, 1), getmetatable(a), unpack(a) --> table 3 3 3 nil 3 1 2
        local s = "" for i, v in ipairs(a) do s ..= i .. v end return s --> 132132
        table.insert(a, 1, 9) table.insert(a, 8) a[#a + 1] = 7 return table.concat(a) --> 931287
        return table.remove(a, 1), table.remove(a), table.remove(a), table.remove(a), json.encode(a) --> 3 2 1 nil []
        table.sort(a) return json.encode{a, e} --> [[1,2,3],{"name":"orc","x":1}]
        table.move(a, 1, 3, 3) return table.concat(a) --> 31312
        table.move(a, 3, 5, 1) return table.concat(a) --> 2
        local s = "" for k in pairs(e) do s ..= k e[k] = nil end return s, next(e) --> namex nil
        rawset(e, "hp", 2) e.hp *= 2 return e.hp, (e.none or 5) + 1, e.name < "p" --> 4 6 true
        return e == same, rawequal(e, same), e == a, ({[e] = "found"})[same] --> true true false found
        return setmetatable({}, {__index = e}).name, ("$name"):gsub("%$(%a+)", e) --> orc orc 1
        return pcall(function()¶e.x = 0 / 0 end) --> false script:2: NaN is refused
        return (pcall(setmetatable, e, {})) --> false
        """,
        (script, expected) ->
            assertThat(with(new Handle()).run(script)).as(script).isEqualTo(expected));
  }

  @Test
  void arithmeticOnFieldsIsNotBoxed() {
    with(handle)
        .run(
            "local dt = tonumber'0.5' local v = e.x * 4 if e.x < v then e.x = math.floor(e.x + v * dt) end");
    assertThat(handle.fields).containsEntry("x", 3.0);
    assertThat(handle.boxedCalls).isZero();
  }

  @Test
  void theirErrorsKeepTheFieldAndGainTheLine() {
    LuaError error =
        catchThrowableOfType(LuaError.class, () -> with(handle).run("\n\ne.x = e.x * 0 / 0"));
    assertThat(error.field()).isEqualTo("x");
    assertThat(error.line()).isEqualTo(3);
  }

  private static Scripts with(Handle handle) {
    Scripts scripts = new Scripts();
    scripts.state.globals().set("a", new DenseArray());
    scripts.state.globals().set("e", handle);
    scripts.state.globals().set("same", new Handle());
    return scripts;
  }
}
