package dev.hatchery.engine;

import static dev.hatchery.engine.TestWorld.json;
import static dev.hatchery.engine.TestWorld.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.Problem;
import dev.hatchery.engine.value.JsonArray;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StoredValuesTest {
  private final TestWorld world = new TestWorld();

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      {}                          ; local t = {1} e.a = t t[2] = 2                                  ; {a: [1]}
      {}                          ; e.a = {} e.b = json.array() e.c = {} e.c[1] = e                 ; {a: {}, b: [], c: [1]}
      {a: [1]}                    ; table.remove(e.a)                                               ; {a: []}
      {a: [1, 3]}                 ; table.insert(e.a, 2, 2) e.a[#e.a + 1] = json.null               ; {a: [1, 2, 3, null]}
      {a: [null, {}]}             ; e.b = e.a e.c = e.a[1] == json.null                             ; {a: [null, {}], b: [null, {}], c: true}
      {a: {v: 1}, b: {v: 2}}      ; e.a, e.b = e.b, e.a                                             ; {a: {v: 2}, b: {v: 1}}
      {a: [[1], [2]]}             ; e.a[1], e.a[2] = e.a[2], e.a[1]                                 ; {a: [[2], [1]]}
      {a: [{n: 2}, {n: 1}]}       ; local two = e.a[1] table.sort(e.a, function(p, q) return p.n < q.n end) two.n = 9 ; {a: [{n: 1}, {n: 9}]}
      {a: [{n: 1}, {n: 2}]}       ; local two = e.a[2] local one = table.remove(e.a, 1) two.n = 9 one.n = 8 ; {a: [{n: 9}]}
      {p: {x: 1}}                 ; local old = e.p e.p = {x = 2} old.x += 10 e.was = old.x         ; {p: {x: 2}, was: 11}
      {p: {x: 1}}                 ; local p = e.p e.p = nil e.was = p.x                             ; {was: 1}
      {p: {x: 1}}                 ; local p = e.p e.p = e.p or {} p.x = 2                           ; {p: {x: 2}}
      {p: {x: 1}}                 ; local a, b = e.p, world.get(1).p a.y = 2 b.x += a.y e.same = a == b ; {p: {x: 3, y: 2}, same: true}
      {p: {q: {r: [1]}}}          ; e.p.q.r[2] = {s = 'é'} e.n = #e.p.q.r[2].s                      ; {p: {q: {r: [1, {s: 'é'}]}}, n: 2}
      {p: {b: 1, a: 2, c: 3}}     ; e.k = '' for k in pairs(e.p) do e.k ..= k e.p[k] = nil end      ; {p: {}, k: 'abc'}
      {a: [3, 1, 2]}              ; table.sort(e.a) e.s = table.concat(e.a) .. json.encode(e.a)     ; {a: [1, 2, 3], s: '123[1,2,3]'}
      {a: [1]}                    ; e.a[2] = 2 e.n = #world.spawn{prototype = e}.a                  ; {a: [1, 2], n: 2}
      {}                          ; e['größe'] = -0.0 e.z = {n = e['größe'], gone = json.null}      ; {'größe': 0, z: {n: 0}}
      """)
  void viewsAreLiveAndAssignmentsCopy(String before, String script, String after) {
    world.spawn("", before);
    world.eval("local e = world.get(1) " + script);
    assertThat(world.data(1)).isEqualTo(json(after));
    world.checkStorage();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      e.v = print                         ; world.invoke
      local t = {} t.t = t e.v = t        ; contains itself
      e.v = 0/0                           ; NaN
      e.v = {math.huge}                   ; infinite
      e.v = '\\255'                       ; UTF-8
      e.v = {1, nil, 3}                   ; sparse
      e.v = {1, x = 2}                    ; mixes
      e.v = {[e] = 1}                     ; tostring(e.id)
      e.v[4] = 1                          ; sparse
      e.v[1] = nil                        ; table.remove
      e.v.name = 1                        ; mixes
      """)
  void whatJsonCannotHoldIsAnErrorThatSaysWhatToDo(String script, String advice) {
    world.spawn("", "{v: [1, 2]}");
    Problem problem = refusal(() -> world.eval("local e = world.get(1)\n" + script));
    assertThat(problem)
        .extracting(Problem::code, Problem::field, Problem::line)
        .containsExactly(ErrorCode.SCRIPT_ERROR, "v", 2);
    assertThat(problem.detail()).contains(advice);
    assertThat(
            world.eval(
                "local e = world.get(1) return {pcall(function() " + script + " end) or e.v}"))
        .isEqualTo(json("[[1, 2]]"));
  }

  @Test
  void aViewKeptInAVariableStaysLiveForLaterCalls() {
    world.batch("[{op: 'spawn', data: {bag: []}, count: 3}]");
    world.system(
        "s",
        "query: ''",
        "local first return function(e) first = first or e.bag table.insert(first, e.id) end");
    world.tick();
    assertThat(world.column("bag")).containsExactly(json("[1, 2, 3]"), json("[]"), json("[]"));
  }

  @Test
  void appendingToOneArrayFromEveryCallTakesLinearSteps() {
    TestWorld large =
        new TestWorld(
            "{limits: {stepsPerRun: 5000000}, resources: {ids: []}, entities: [{data: {ids: []}}, {count: 20000}]}");
    large.system(
        "s",
        "query: ''",
        "function(e) table.insert(world.res.ids, e.id) table.insert(world.get(1).ids, e.id) end");
    large.tick();
    assertThat(((JsonArray) large.resource("ids")).size()).isEqualTo(20_001);
    assertThat(large.data(1).get("ids")).isEqualTo(large.resource("ids"));
  }

  @Test
  void readOnlyReachesInsideAValueButOnlyThroughThatLoop() {
    world.spawn("pos", "{pos: {x: 1, tail: [1]}}");
    for (String write : List.of("e.pos = 1", "e.pos.x = 2", "table.insert(e.pos.tail, 2)")) {
      assertThat(
              refusal(() -> world.eval("for e in world.select('pos:in') do " + write + " end"))
                  .detail())
          .contains(":update");
    }
    assertThat(
            world.eval(
                "for e in world.select('pos:in') do world.get(e.id).pos.x = 5 e.other = 1 return e.pos.x end"))
        .isEqualTo(5.0);
  }

  @Test
  void appendingTakesLinearStepsWhenEachCallCanBeUndone() {
    TestWorld large =
        new TestWorld(
            "{limits: {stepsPerRun: 5000000}, resources: {ids: []}, entities: [{count: 20000}]}");
    large.system(
        "s",
        "query: '', onError: 'skipEntity'",
        "function(e) table.insert(world.res.ids, e.id) assert(e.id % 1000 > 0) end");
    assertThat(large.tick().errors()).hasSize(20);
    assertThat(((JsonArray) large.resource("ids")).items())
        .hasSize(19_980)
        .doesNotContain(1000.0, 20_000.0);
  }

  /** A run whose calls fail at random ends as one in which those calls do nothing. */
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void aSkippedCallLeavesNoTraceInAnyView(long seed) {
    Random random = new Random(seed);
    List<String> edits =
        List.of(
            "kept.pos.x += 1",
            "kept.pos.n = 'v' .. e.id",
            "local n = kept.pos.n",
            "kept.pos = one.pos",
            "one.pos = {x = e.id, n = 'new'}",
            "table.insert(kept.list, {n = -e.id})",
            "table.remove(kept.list, 1)",
            "kept.item = kept.list[1] or kept.item",
            "kept.item.n += 1",
            "kept.list = world.res.list",
            "table.sort(kept.list, function(a, b) return a.n < b.n end)",
            "world.res.list = {{n = 0}}",
            "kept.list[1] = {n = e.id}",
            "kept.item['k' .. e.id] = true",
            "world.spawn{prototype = one}",
            "world.run('nothing')",
            "one.pos.x += 10",
            "e.bag = e.bag or {} e.bag[1] = kept.item");
    for (int round = 0; round < 40; round++) {
      StringBuilder body = new StringBuilder();
      List<String> failing = new ArrayList<>(List.of("false"));
      for (int id = 1; id <= 12; id++) {
        body.append(
            "if e.id == "
                + id
                + " then "
                + random
                    .ints(3, 0, edits.size())
                    .mapToObj(edits::get)
                    .collect(Collectors.joining(" "))
                + " end\n");
        if (id > 1 && random.nextBoolean()) {
          failing.add("e.id == " + id);
        }
      }
      String fails = String.join(" or ", failing);
      String start =
          "local kept return function(e) local one = world.get(1) kept = kept or {pos = one.pos, list = world.res.list, item = world.res.list[2]}\n";
      assertThat(
              hashAfter(
                  start + body + "assert(not (" + fails + ")) end", ", onError: 'skipEntity'"))
          .as("%s%s", body, fails)
          .isEqualTo(hashAfter(start + "if " + fails + " then return end\n" + body + "end", ""));
    }
  }

  private static String hashAfter(String script, String members) {
    TestWorld fresh =
        new TestWorld(
            "{resources: {list: [{n: 3}, {n: 1}, {n: 2}]}, entities: [{data: {pos: {x: 1, n: 'a'}}, count: 12}]}");
    fresh.system("nothing", "stage: 'manual'", "function() end");
    fresh.system("s", "query: ''" + members, script);
    fresh.tick();
    return fresh.world.snapshot().hash();
  }

  @Test
  void aNameOfOtherBytesIsNotMistakenForText() {
    TestWorld named =
        new TestWorld("{entities: [{data: {'é': 1, pos: {'é': 2}, bag: [{'é': 3}]}}]}");
    String reads =
        "local e = world.get(1) return (e['%1$s'] or 0) + (e.pos['%1$s'] or 0) + (e.bag[1]['%1$s'] or 0)";
    assertThat(named.eval(reads.formatted("é"))).isEqualTo(6.0);
    assertThat(named.eval(reads.formatted("\\xe9"))).isEqualTo(0.0);
  }
}
