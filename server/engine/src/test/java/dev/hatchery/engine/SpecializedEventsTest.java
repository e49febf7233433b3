package dev.hatchery.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.command.Outcome;
import dev.hatchery.engine.model.Limit;
import dev.hatchery.engine.value.Values;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Specialized code makes no table of an event, and still agrees with the general tier. */
class SpecializedEventsTest {
  /** One a line: the body of a handler of {@code event}, with an entity {@code e}. */
  private static final String HANDLERS =
      """
      e.n += event.data.a print(event.name, event.sender, event.world, event.data.b, event.data.c, {})
      print(event, event.data, {})
      e.last = event.data return event.sender
      for k, v in pairs(event) do print(k) end return event
      event.data.c, event.data.d, event.data.e, event.more, event.x, event.y = 1, 2, 3, 4, 5, 6 return event.data.c + #event.data
      if e.n > 2 then event.data.a = 7 event.name = 'x' end e.n += event.data.a return event.name
      event.data = nil return event.data
      event.data.a += 1 world.emit('b', event.data) event.data.a += 1 world.emit('b', event) return event.data
      local d = event.data d.n = e.n e.n = world.emit('b', d) d.n = 0 world.emit('b', d) return d.n
      print(kept and kept.a) kept = event.data kept.a = 5 return kept
      world.res.n = (world.res.n or 0) + 1 world.emit('b', {res = world.res}) return world.res
      e.pos.x += 1 world.emit('b', {at = e.pos, [''] = 1}) e.pos.x += 1 return e.pos, 2
      world.emit('b', {sixteen_letters_ = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8, i = 9, j = 1, k = 2, l = 3, m = 4, n = 5, o = 6, p = 7})
      e.n += 1 if event.sender == 'p2' then e.n += event.data.b or 1 end return e.n
      e.n += 1 if e.n % 5 == 0 then world.reject('not now') end return {n = e.n, at = e.pos}
      world.res.n = (world.res.n or 0) + 1 if event.sender == 'p1' then world.reject(world.res.n) end e.n += world.res.n
      world.res.log = world.res.log or {} table.insert(world.res.log, e.n) if math.random() < 0.5 then world.reject() end e.n += #world.res.log
      world.tag(e, 'a' .. world.tick) world.tag(e, 'b') world.emit('b', e.n) if world.has(e, 'b') and math.random() < 0.7 then world.reject('no') end world.unt(e, 'b')
      local new = world.ent('c', {n = 1, pos = {x = 2}}) e.n += world.count('c') if math.random() < 0.5 then world.del(e) world.reject('no') end return new
      seen = (seen or 0) + 1 e.n += seen print({}) for o in world.select('m') do o.n += 1 if math.random() < 0.5 then world.reject('no') end end
      e.n += 1 pcall(function() e.pos.x += 1 if math.random() < 0.5 then world.reject('no') end end) e.n += 1
      e.n += 1 table.sort({1, 2}, function() if e.n % 3 == 0 then world.reject('no') end end) if event.sender == 'p1' then world.reject('p1') end
      e.n += 1 if event.sender == 'p1' then world.reject('p1') elseif world.tick % 4 == 0 then world.reject({}) end
      local function a() world.reject('a') end local function b() return a() end local function c() b() end e.n += 1 if e.n % 2 == 0 then c() end
      local function a() return world.reject('a') end local function b() return a() end e.n += 1 if e.n % 2 == 0 then return b() end
      local function a() return world.reject('a') end e.n += 1 if e.n % 2 == 0 then return a() elseif event.sender == 'p2' then return pcall(a) end
      local t = setmetatable({}, {__call = function() world.reject() end, __add = function() world.reject() end}) if event.sender == 'p1' then t() end return t + 1
      e.n += 1 local n = e.n % 2 == 0 and e.n or world.reject('odd') e.n += n + (event.sender == 'p1' and 1 or world.reject() + 1) return {n}
      local o = world.ent('p', {x = e.n, y = 1}) for _, p in ipairs(world.near(o, 9, 'p', {live = true})) do p.x += 1 e.n += world.offset(o, p) end if math.random() < 0.5 then world.reject('no') end
      e.n += 1 world.reject('always') for i = 1, 3 do e.n += i end return e.n
      local seen = world.count('m') + e.pos.x if math.random() < 0.5 then world.reject(seen) end e.n += 1 world.res.n = (world.res.n or 0) + 1 return {}
      local o = world.find('n', e.n)[1] if o and event.sender == 'p1' then world.reject('taken') end e.n += 1 print({})
      for i = 1, 3 do if i == 2 and event.sender == 'p1' then world.reject('late') end world.emit('b', i) end
      local i = 0 ::again:: i += 1 if i == 2 and event.sender == 'p1' then world.reject('late') end e.n += 1 if i < 2 then goto again end
      world.emit('b') if event.sender == 'p1' then world.reject('no') end
      world.tag(e, 'b') if event.sender == 'p1' then world.reject('no') end world.unt(e, 'b')
      world.ent('c') if event.sender == 'p1' then world.reject('no') end
      seen = (seen or 0) + 1 if event.sender == 'p1' then world.reject('no') end e.n += seen
      e.n += 1 e.pos.x += 1 return e.n > 6 and print or e.pos
      return world.emit('b', {z = e, a = event.data.a, at = e.pos, list = {1, {2}}, s = event.name, zero = -0, on = true})
      e.n = world.emit('b') + world.emit('b', 1) + world.emit('b', {}) + world.emit('b', {1}) + world.emit('b', event.data)
      world.emit('b', {a = 1, gone = json.null, ['é'] = 2}) world.emit('b', {gone = json.null, a = e.none})
      world.emit('b', {a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8, i = 9}) world.emit('b', setmetatable({a = 1}, {}))
      world.emit('b', {a = 1 / (world.tick - 3), a_name_of_over_sixteen_letters = 1})
      world.emit('b', {a = 1 / (world.tick - 3)}) if world.tick == 5 then world.emit('player.x') end
      """;

  /** What each tick's events carry. Code is compiled for the first. */
  private static final List<@Nullable Object> DATA =
      Arrays.asList(
          Map.of("a", 1, "b", "é"),
          Map.of("a", 2, "b", List.of(1, Map.of("x", "long".repeat(40)))),
          Map.of("a", 1, "c", true),
          Map.of("a", 1),
          "text",
          null,
          Map.of("a", 3, "b", false));

  static Stream<String> handlers() {
    return HANDLERS.lines();
  }

  @ParameterizedTest
  @MethodSource("handlers")
  void bothTiersAgree(String body) {
    TwinWorlds twins = twins(body);
    for (Object data : DATA) {
      for (int repeat = 0; repeat < 2; repeat++) {
        post(twins, data, "p1", true);
        post(twins, data, "p2", false);
        twins.tick();
      }
    }
    post(twins, DATA.get(0), null, true);
    twins.tick();
    twins.compareStates();
  }

  @Test
  void aCallIsAnsweredBySpecializedCode() {
    TwinWorlds twins = twins("e.n += event.data.a return e.n");
    post(twins, Map.of("a", 2), "p1", true);
    post(twins, Map.of("a", 3), "p2", true);
    assertThat(((Outcome) twins.tick()).answers().values())
        .extracting(answer -> answer.value())
        .containsExactlyInAnyOrder(2.0, 5.0);
    assertThat(twins.fast.world.system("s").specialized()).isTrue();
  }

  @Test
  void specializedCodeRejectsOneCallAndKeepsTheOthers() {
    TwinWorlds twins =
        twins(
            "e.n += event.data.a if event.data.a > 2 then world.reject('too much') end return e.n");
    for (int tick = 0; tick < 3; tick++) {
      post(twins, Map.of("a", 1), "p1", true);
      post(twins, Map.of("a", 3), "p2", true);
      post(twins, Map.of("a", 2), "p3", true);
      assertThat(((Outcome) twins.tick()).answers().values())
          .extracting(answer -> answer.value())
          .containsExactlyInAnyOrder(3.0 * tick + 1, null, 3.0 * tick + 3);
    }
    assertThat(twins.fast.world.system("s").specialized()).isTrue();
  }

  @Test
  void aFirstRejectionBeforeAnyChangeLeavesTheRunSpecialized() {
    TwinWorlds twins = twins("if event.data.a > 2 then world.reject('too much') end e.n += 1");
    post(twins, Map.of("a", 1), "p1", true);
    post(twins, Map.of("a", 3), "p2", true);
    assertThat(((Outcome) twins.tick()).answers().values())
        .extracting(answer -> answer.problem() == null)
        .containsExactlyInAnyOrder(true, false);
    assertThat(twins.fast.world.system("s").specialized()).isTrue();
    twins.compareStates();
  }

  /** Each is the only change before the rejection, so nothing else asks for a savepoint. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "count += 1",
        "state.n += 1",
        "list[1] += 1",
        "table.insert(list, 1)",
        "table.remove(list)",
        "setmetatable(state, Class)",
        "for _, k in ipairs({'n'}) do e[k] += 1 end",
        "e[event.data > 0 and 'n' or 'other'] = 5",
        "e.flag = true",
        "e.aim = e",
        "e.stock.rope = 1",
        "table.insert(e.list, 1)",
        "world.res.n += 1",
        "world.grid.map:set(1, 1, 1)",
        "world.del(2)",
        "world.unt(e, 'm')"
      })
  void anyChangeBeforeARejectionIsUndone(String change) {
    TwinWorlds twins =
        new TwinWorlds(
            """
            {components: {flag: {type: 'tag'}, aim: {type: 'entity'}}, resources: {n: 0},
             grids: {map: {size: [2, 2], type: 'byte'}},
             entities: [{tags: 'm', data: {n: 0, stock: {gem: 1}, list: [1]}, count: 2}]}""",
            change);
    Object defined =
        twins.both(
            world ->
                world.system(
                    "s",
                    "on: 'a'",
                    """
                    local count, state, list, Class = 0, {n = 0}, {1, 2}, {}
                    return function(event)
                      local e = world.get(1)
                      if event.data > 0 then %s world.reject() end
                      return {count, state.n, list[1], #list, getmetatable(state) == Class}
                    end"""
                        .formatted(change)));
    assertThat(defined).isInstanceOf(Outcome.class);
    for (int tick = 0; tick < 4; tick++) {
      post(twins, 1, "p1", true);
      post(twins, 0, "p1", true);
      assertThat(((Outcome) twins.tick()).errors()).isEmpty();
    }
    twins.compareStates();
    assertThat(twins.fast.world.system("s").specialized()).isTrue();
  }

  @Test
  void aRejectionTakesNoMoreMemoryForThoseBeforeIt() {
    assertThat(bytesToReject(4000)).isLessThan(2 * 8 * bytesToReject(500));
  }

  private static long bytesToReject(int events) {
    TestWorld world = new TestWorld("{entities: [{tags: 'm', data: {x: 0, y: 0}, count: 2}]}");
    world.system(
        "s",
        "on: 'a'",
        "function() for a in world.select('m') do if world.offset(a, a) == 0 then world.reject() end end end");
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long bytes = 0;
    for (int tick = 0; tick < 3; tick++) {
      world.eval("for i = 1, %d do world.emit('a') end".formatted(events));
      long before = threads.getCurrentThreadAllocatedBytes();
      world.tick();
      bytes = threads.getCurrentThreadAllocatedBytes() - before;
    }
    assertThat(world.world.system("s").specialized()).isTrue();
    return bytes;
  }

  @Test
  void eventsAreHeldToTheLimitOfDepth() {
    TwinWorlds twins = twins("world.emit('b', {at = e.pos})");
    twins.limit(Limit.VALUE_DEPTH, 1);
    post(twins, null, "p1", false);
    assertThat(((Outcome) twins.tick()).errors()).hasSize(1);
  }

  private static void post(
      TwinWorlds twins, @Nullable Object data, @Nullable String sender, boolean call) {
    twins.both(twin -> twin.world.apply(new Command.PostEvent("a", Values.of(data), sender, call)));
  }

  /** The emitted events are printed by a handler that takes them as tables. */
  private static TwinWorlds twins(String body) {
    TwinWorlds twins = new TwinWorlds("{}", body);
    Object defined =
        twins.both(
            world -> {
              world.eval("world.ent('m', {n = 0, pos = {x = 1}})");
              world.system("echo", "on: 'b'", "function(event) print(json.encode(event)) end");
              return world.system(
                  "s", "on: 'a'", "function(event) local e = world.get(1) " + body + " end");
            });
    assertThat(defined).isInstanceOf(Outcome.class);
    return twins;
  }
}
