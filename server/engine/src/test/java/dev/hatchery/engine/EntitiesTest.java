package dev.hatchery.engine;

import static dev.hatchery.engine.TestWorld.json;
import static dev.hatchery.engine.TestWorld.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.Problem;
import dev.hatchery.engine.model.Archetype;
import dev.hatchery.engine.model.Filter;
import dev.hatchery.engine.model.Query;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.value.JsonObject;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EntitiesTest {
  private final TestWorld world = new TestWorld();

  @Test
  void idsAreNeverGivenTwiceAndFailuresUseNone() {
    world.spawn("a", "{}");
    world.world.apply(new Command.Delete(1));
    refusal(() -> world.eval("world.ent('a') error('no')"));
    assertThat(world.spawn("a", "{}")).isEqualTo(2);
    assertThat(world.world.seq()).isEqualTo(3);
  }

  @Test
  void tagsAreSplitSortedAndComposed() {
    world.spawn(" b ,a,,cafe\u0301 a", "{}");
    assertThat(world.entity(1).tags().names()).containsExactly("a", "b", "café");
    assertThat(world.ids("cafe\u0301")).containsExactly(1L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"id", "eid", "REMOVED", ".hidden", "a/b", "a!"})
  void reservedAndMalformedTagsAreRefused(String tag) {
    assertThat(refusal(() -> world.spawn(tag, "{}")).code()).isEqualTo(ErrorCode.INVALID_REQUEST);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "'';1 2 3 4",
        "red;1 3",
        "red:exist dead:absent;1",
        "red|blue !dead;1 2",
        "red | blue,!dead;1 2",
        "unknown;''",
        "!unknown;1 2 3 4",
        "eid:in dead?in temp:new;1 2 3 4",
        "dead:update;3"
      })
  void queries(String query, String ids) {
    List.of("red", "blue", "red,dead", "green").forEach(tags -> world.spawn(tags, "{}"));
    assertThat(world.ids(query).stream().map(String::valueOf).collect(Collectors.joining(" ")))
        .isEqualTo(ids);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a:inn", "!", "a|", "a|!b", "a?", "a?absent", "id", "REMOVED", "hp<10"})
  void malformedQueriesAreRefused(String query) {
    assertThat(refusal(() -> Query.parse(query)).code()).isEqualTo(ErrorCode.INVALID_QUERY);
  }

  @Test
  void whereSkipsEntitiesThatRaiseAndChangesNothing() {
    List.of("{hp: 5, bag: [1]}", "{hp: 50}", "{}", "{hp: 'x'}")
        .forEach(data -> world.spawn("", data));
    assertThat(world.ids("", "e.hp < 10")).containsExactly(1L);
    assertThat(world.ids("", "table.insert(e.bag, 2) or true")).isEmpty();
    assertThat(world.ids("", "world == nil and e.id > 3")).containsExactly(4L);
    assertThat(refusal(() -> world.ids("", "e.hp <")).code()).isEqualTo(ErrorCode.SCRIPT_SYNTAX);
  }

  @Test
  void whereOverManyEntitiesThatLackTheFieldFitsItsBudget() {
    TestWorld small =
        new TestWorld(
            "{limits: {stepsPerRun: 5000000}, entities: [{count: 10000}, {data: {hp: 1}}]}");
    assertThat(small.ids("", "e.hp < 10")).containsExactly(10_001L);
  }

  @Test
  void aPatchMergesAndNullRemoves() {
    world.spawn("", "{pos: {x: 1, y: 2}, old: true, list: [null, {a: null}], zero: -0.0}");
    world.patch(1, "{pos: {y: null, z: 3}, old: null}");
    assertThat(world.data(1)).isEqualTo(json("{pos: {x: 1, z: 3}, list: [null, {}], zero: 0}"));
  }

  @Test
  void thousandsOfTagsAndFieldsAreKeptAndThenReclaimed() {
    world.eval("for i = 1, 5000 do world.ent('all,t' .. i, {['f' .. i] = i}) end");
    assertThat(world.ids("t4999")).containsExactly(4999L);
    assertThat(world.data(4999)).isEqualTo(json("{f4999: 4999}"));
    world.batch("[{op: 'delete', query: '!t7'}]");
    world.eval("for i = 1, 6000 do world.del(world.ent('u' .. i)) end");
    world.checkStorage();
    assertThat(world.world.snapshot().archetypes())
        .containsExactly(new Archetype(Tags.parse("all,t7"), 1));
    assertThat(world.world.snapshot().rows().tagSets()).hasSize(1);
    assertThat(world.world.snapshot().rows().end()).isEqualTo(1);
  }

  @Test
  void aBatchIsAllOrNothingAndNamesItsOp() {
    world.spawn("a", "{hp: 1}");
    Problem problem =
        refusal(
            () ->
                world.batch(
                    "[{op: 'spawn'}, {op: 'delete', id: 9}, {op: 'expect', id: 1, where: 'e.hp > 1'}]"));
    assertThat(problem)
        .extracting(Problem::code, Problem::op)
        .containsExactly(ErrorCode.CONFLICT, 2);
    assertThat(world.ids("")).containsExactly(1L);
  }

  @Test
  void aDocumentMayListIdsInAnyOrder() {
    TestWorld loaded =
        new TestWorld(
            "{entities: [{id: 9, tags: 'last'}, {id: 2, data: {n: 2}, count: 2}, {prototype: 3}]}");
    assertThat(loaded.ids("")).containsExactly(2L, 3L, 9L, 10L);
    assertThat(loaded.data(10)).isEqualTo(json("{n: 2}"));
    assertThat(loaded.spawn("", "{}")).isEqualTo(11);
    loaded.checkStorage();
    assertThat(refusal(() -> new TestWorld("{entities: [{count: 3}, {id: 2}]}")).detail())
        .contains("entities[1]", "used twice");
  }

  @Test
  void aForkAndARewindShareNothingThatChanges() {
    world.batch("[{op: 'spawn', tags: 'a', data: {x: 1}, count: 2000}]");
    Snapshot past = world.world.snapshot();
    TestWorld fork =
        new TestWorld(World.fork(past, 5L, JsonObject.EMPTY, EngineOptions.standard()));
    world.eval("world.get(1).x = 2 world.ent('b')");
    fork.eval("world.get(1).x = 3 world.ent('c')");
    assertThat(
            Stream.of(past, world.world.snapshot(), fork.world.snapshot())
                .map(state -> state.entity(1).data().get("x")))
        .containsExactly(1.0, 2.0, 3.0);
    assertThat(List.of(world.entity(2001).tags(), fork.entity(2001).tags()))
        .map(Tags::toString)
        .containsExactly("b", "c");

    TestWorld rewound =
        new TestWorld(World.rewind(past, world.world.snapshot(), EngineOptions.standard()));
    assertThat(rewound.world.snapshot().hash()).isEqualTo(past.hash());
    assertThat(rewound.spawn("", "{}")).isEqualTo(2002);
    rewound.checkStorage();
  }

  @Test
  void aQueryThatLooksLikeASlipIsWarnedOf() {
    world.spawn("enemy", "{hp: 1}");
    assertThat(world.system("a", "query: 'enemey'", "function(e) end").warnings())
        .singleElement()
        .asString()
        .contains("did you mean 'enemy'");
    assertThat(world.system("b", "query: 'hp'", "function(e) end").warnings())
        .singleElement()
        .asString()
        .contains("is a field");
    assertThat(world.system("c", "query: 'bullet'", "function(e) end").warnings()).isEmpty();
    assertThat(world.tick().warnings()).hasSize(2);
  }

  @Test
  void spawningManyAtOnceEqualsSpawningEach() {
    String document =
        "{components: {mass: {type: 'float'}, cell: {fields: {x: 'int', on: 'bool'}}}, entities: [{data: {other: 1}, count: 700}]}";
    String spawn =
        "{op: 'spawn', tags: 'a', groups: ['g'], data: {x: 1, name: 'n', mass: 0.1, cell: {x: 2}, pos: {y: 3}, bag: [1]}%s}";
    TestWorld together = new TestWorld(document);
    TestWorld apart = new TestWorld(document);
    Snapshot before = together.world.snapshot();
    String hash = before.hash();

    refusal(
        () ->
            together.batch("[" + spawn.formatted(", count: 2500") + ", {op: 'expect', id: 9999}]"));
    assertThat(together.world.snapshot().hash()).isEqualTo(hash);
    together.batch("[" + spawn.formatted(", count: 2500") + "]");
    apart.batch("[" + String.join(",", Collections.nCopies(2500, spawn.formatted(""))) + "]");

    together.checkStorage();
    assertThat(together.entities()).isEqualTo(apart.entities());
    assertThat(together.world.bytes()).isEqualTo(apart.world.bytes());
    assertThat(together.eval("return world.count('a')")).isEqualTo(2500.0);
    assertThat(before.find(Filter.ALL, 0, Integer.MAX_VALUE)).hasSize(700);
  }
}
