package dev.hatchery.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.value.JsonArray;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Scripts edit large values as a plain list and map are edited, whatever is undone on the way. */
class LargeViewsTest {
  /** Applies a list of edits to a list and a map. An entry is a number, or a table of one. */
  private static final String EDITS =
      """
      local function entry(v) return v % 3 == 0 and {n = v} or v end
      local function key(i) return 'k' .. (1000000 + i) end
      local function number(v) return type(v) == 'table' and v.n or v or 0 end
      return function(home, edits)
        for _, edit in ipairs(edits) do
          local kind, at, count, v = edit[1], edit[2], edit[3], edit[4]
          local list, map = home.state.list, home.state.map
          local i = at % math.max(#list, 1) + 1
          if kind == 'set' then
            for k = i, math.min(#list, i + count) do list[k] = entry(v + k) end
          elseif kind == 'append' then
            for k = 0, count do list[#list + 1] = entry(v + k) end
          elseif kind == 'insert' then
            local held = list[i]
            for k = 0, count do table.insert(list, i, entry(v + k)) end
            if type(held) == 'table' then held.n = -v - 1 end
          elseif kind == 'remove' then
            for k = 0, count do if i <= #list then table.remove(list, i) end end
          elseif kind == 'inside' then
            for k = i, math.min(#list, i + count) do
              if type(list[k]) == 'table' then list[k].n += 1 end
            end
          elseif kind == 'put' then
            for k = 0, count do map[key(at + k)] = entry(v + k) end
          elseif kind == 'drop' then
            for k = 0, count do map[key(at + k)] = nil end
          elseif kind == 'member' then
            for k = 0, count do
              local member = map[key(at + k)]
              if type(member) == 'table' then member.n += 1 end
            end
          elseif kind == 'read' then
            local sum = 0
            for k = 0, count do sum += number(list[i + k]) + number(map[key(at + k)]) end
            home.state.sum = sum
          elseif kind == 'copy' then
            home.state.copy = list
          else
            error('undo this')
          end
        end
      end
      """;

  private static final List<String> KINDS =
      List.of(
          "set", "append", "insert", "remove", "inside", "put", "drop", "member", "read", "copy");

  /** Who makes the edits. All but the first go on after a failure. */
  private enum Caller {
    PLAIN,
    SKIPPING,
    HANDLER
  }

  private record Edit(String kind, int at, int count, int value) {
    List<Object> plain() {
      return List.of(kind, at, count, value);
    }
  }

  private static final class Model {
    final List<Object> list = new ArrayList<>();
    final Map<String, Object> map = new TreeMap<>();
    List<Object> copy = List.of();
    int sum;

    static Object entry(int value) {
      return value % 3 == 0 ? Map.of("n", value) : value;
    }

    static String key(int number) {
      return "k" + (1_000_000 + number);
    }

    static int number(Object entry) {
      return entry == null ? 0 : (Integer) (entry instanceof Map<?, ?> map ? map.get("n") : entry);
    }

    static Object raised(Object entry) {
      return entry instanceof Map ? Map.of("n", number(entry) + 1) : entry;
    }

    void apply(Edit edit) {
      int i = edit.at % Math.max(list.size(), 1);
      if (edit.kind.equals("insert") && i < list.size() && list.get(i) instanceof Map) {
        list.set(i, Map.of("n", -edit.value - 1));
      } else if (edit.kind.equals("read")) {
        sum = 0;
      } else if (edit.kind.equals("copy")) {
        copy = List.copyOf(list);
      }
      for (int k = 0; k <= edit.count; k++) {
        boolean within = i + k < list.size();
        String key = key(edit.at + k);
        switch (edit.kind) {
          case "append" -> list.add(entry(edit.value + k));
          case "insert" -> list.add(i, entry(edit.value + k));
          case "remove" -> list.subList(i, Math.min(i + 1, list.size())).clear();
          case "put" -> map.put(key, entry(edit.value + k));
          case "drop" -> map.remove(key);
          case "member" -> map.computeIfPresent(key, (unused, old) -> raised(old));
          case "read" -> sum += number(within ? list.get(i + k) : null) + number(map.get(key));
          case "set", "inside" -> {
            if (within) {
              boolean sets = edit.kind.equals("set");
              list.set(i + k, sets ? entry(edit.value + i + k + 1) : raised(list.get(i + k)));
            }
          }
          default -> {}
        }
      }
    }

    Object stored() {
      return Values.of(Map.of("list", list, "map", map, "copy", copy, "sum", sum));
    }
  }

  static Stream<Arguments> cases() {
    return Stream.of(Caller.values())
        .flatMap(
            caller ->
                IntStream.of(0, 5, 127, 700, 16_380)
                    .boxed()
                    .flatMap(
                        size ->
                            Stream.of(
                                Arguments.of(caller, size, true),
                                Arguments.of(caller, size, false))));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void editsAgreeWithAModel(Caller caller, int size, boolean inResource) {
    Random random = new Random(size * 7L + caller.name().length() + (inResource ? 100 : 0));
    Model model = new Model();
    for (int i = 0; i < size; i++) {
      model.list.add(Model.entry(i));
      model.map.put(Model.key(2 * i), Model.entry(i));
    }
    TestWorld world = start(new TestWorld(), caller, inResource, model);
    TestWorld old = start(ViewCostsTest.underRulesOne(), caller, inResource, model);
    IdentityHashMap<Snapshot, Object> history = new IdentityHashMap<>();
    for (int round = 0; round < (size > 1000 ? 8 : 25); round++) {
      List<List<Edit>> calls =
          Stream.generate(() -> edits(random, size, caller != Caller.PLAIN)).limit(6).toList();
      calls.stream()
          .filter(edits -> edits.stream().noneMatch(edit -> edit.kind.equals("fail")))
          .forEach(edits -> edits.forEach(model::apply));
      TestWorld afresh = rebuilt(world, inResource);
      long steps = play(world, caller, calls);
      Object expected = model.stored();
      Object state = stateOf(world.world.snapshot(), inResource);
      assertThat(state.equals(expected)).as("round %d agrees", round).isTrue();
      assertThat(Values.bytes(state)).isEqualTo(Values.bytes(expected));
      assertThat(Values.depth(state)).isEqualTo(Values.depth(expected));
      assertThat(play(afresh, caller, calls)).isEqualTo(steps);
      assertThat(play(old, caller, calls)).isGreaterThanOrEqualTo(steps);
      assertThat(old.world.snapshot().hash()).isEqualTo(world.world.snapshot().hash());
      history.put(world.world.snapshot(), expected);

      TestWorld.refusal(
          () ->
              world.eval(
                  home(inResource)
                      + "require('edits')(home, {{'insert', 3, 200, 1}, {'put', 3, 200, 1}, {'fail', 0}})"));
    }
    history.forEach(
        (snapshot, expected) ->
            assertThat(expected.equals(stateOf(snapshot, inResource)))
                .as("a snapshot stands")
                .isTrue());
  }

  private static List<Edit> edits(Random random, int size, boolean mayFail) {
    List<Edit> edits = new ArrayList<>();
    for (int left = 1 + random.nextInt(5); left > 0; left--) {
      edits.add(
          new Edit(
              KINDS.get(random.nextInt(KINDS.size())),
              random.nextInt(4) == 0 ? 0 : random.nextInt(2 * size + 300),
              random.nextInt(random.nextInt(3) == 0 ? 400 : 3),
              random.nextInt(1000)));
    }
    if (mayFail && random.nextInt(5) < 2) {
      edits.add(new Edit("fail", 0, 0, 0));
    }
    return Collections.unmodifiableList(edits);
  }

  private static String home(boolean inResource) {
    return "local home = " + (inResource ? "world.res " : "world.get(1) ");
  }

  private static Object stateOf(Snapshot snapshot, boolean inResource) {
    return (inResource ? snapshot.resources() : snapshot.entity(1).data()).get("state");
  }

  private static TestWorld start(TestWorld world, Caller caller, boolean inResource, Model model) {
    world.spawn("", "{}");
    world.eval("for i = 1, 6 do world.ent('call') end");
    put(world, inResource, model.stored());
    world.module("edits", EDITS);
    world.system(
        "edit",
        switch (caller) {
          case PLAIN -> "query: 'call'";
          case SKIPPING -> "query: 'call', onError: 'skipEntity'";
          case HANDLER -> "on: 'edits'";
        },
        "local edits = require('edits') return function(e) "
            + home(inResource)
            + "edits(home, e.data) end");
    return world;
  }

  private static void put(TestWorld world, boolean inResource, Object state) {
    if (inResource) {
      world.world.apply(new Command.SetResource("state", state));
    } else {
      world.patch(1, "{state: null}");
      world.world.apply(new Command.Patch(1, JsonObject.EMPTY.with("state", state)));
    }
  }

  /** A copy of the world whose large values are divided as new ones are. */
  private static TestWorld rebuilt(TestWorld world, boolean inResource) {
    Snapshot snapshot = world.world.snapshot();
    JsonObject state = (JsonObject) stateOf(snapshot, inResource);
    Map<String, Object> map = new TreeMap<>();
    ((JsonObject) state.get("map")).forEach(map::put);
    JsonArray list = JsonArray.of(((JsonArray) state.get("list")).items());
    TestWorld copy = new TestWorld(World.from(snapshot, EngineOptions.standard()));
    put(copy, inResource, state.with("list", list).with("map", JsonObject.of(map)));
    return copy;
  }

  /** Makes the calls in one run, and returns its steps. */
  private static long play(TestWorld world, Caller caller, List<List<Edit>> calls) {
    for (int i = 0; i < calls.size(); i++) {
      JsonArray edits = JsonArray.of(calls.get(i).stream().map(Edit::plain).toList());
      world.world.apply(
          caller == Caller.HANDLER
              ? new Command.PostEvent("edits", edits, null)
              : new Command.Patch(i + 2, JsonObject.EMPTY.with("data", edits)));
    }
    world.tick();
    return world.world.system("edit").lastSteps();
  }
}
