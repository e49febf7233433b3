package dev.hatchery.server.rest;

import static dev.hatchery.server.rest.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.junit.jupiter.api.Test;

class WorldRoutesTest extends WithServer {
  private static final String COUNTER =
      "entities: [{tags: 'c', data: {n: 0}}], systems: [{name: 'up', query: 'c', script: 'function(e) e.n += 1 end'}]";

  private Api counterAt(int tick) {
    Api world = api.newWorld(COUNTER);
    world.post("/tick", "{count: " + tick + "}").is(200);
    return world;
  }

  @Test
  void aWorldIsCreatedListedAndDeleted() {
    JsonNode summary =
        api.post("/v1/worlds", "{name: '世界', hz: 20, entities: [{count: 2}]}").is(201);

    assertThat(summary)
        .isEqualTo(
            json(
                """
                {name: '世界', tick: 0, seq: 0, entityCount: 2, running: false, hz: 20, lastError: null,
                 oldestTick: 0, rules: 2, position: ['x', 'y']}
                """));
    assertThat(api.read("/v1/worlds").get("worlds")).contains(summary);
    api.post("/v1/worlds", "{name: '世界'}").refused("already_exists");
    api.in("世界").delete("").is(204);
    api.in("世界").get("").refused("not_found");
  }

  @Test
  void aMistakeAmongTheEntitiesCreatesNothing() {
    api.post("/v1/worlds", "{entities: [{}, {tgas: 'a'}], name: 'torn'}")
        .refused("invalid_request", "entities[1]", "tags");

    api.in("torn").get("").refused("not_found");
  }

  @Test
  void aLongExportIsImportedWhateverTheOrderOfItsMembers() {
    Api world =
        api.newWorld("entities: [{tags: 'a', data: {x: 0.1, big: 1e300}, count: 20000}], seed: 3");
    world.post("/tick", "");
    ObjectNode export = (ObjectNode) world.read("/export");
    export.remove("name");

    api.raw("POST", "/v1/worlds", export.put("name", "copy").toString()).is(201);

    assertThat(api.in("copy").read("/hash")).isEqualTo(world.read("/hash"));
  }

  @Test
  void applyCreatesThenSwapsDefinitionsAndKeepsState() {
    Api world = api.in("applied");
    String first = "{" + COUNTER + ", resources: {kept: 1}, modules: {old: {script: 'return 1'}}}";
    String second =
        """
        {hz: 5, entities: [{count: 9}], resources: {kept: 2, fresh: 3},
         systems: [{name: 'up', query: 'c', script: 'function(e) e.n += 10 end'}]}
        """;
    assertThat(world.post("/apply?dryRun=true", first).is(201).at("/world/entityCount").asInt())
        .isOne();
    world.get("").refused("not_found");
    assertThat(world.post("/apply", first).is(201).get("added"))
        .isEqualTo(json("['modules/old', 'systems/up', 'resources/kept']"));
    assertThat(world.post("/apply", first).is(200).get("changed")).isEmpty();
    world.post("/tick", "");

    ObjectNode trial = (ObjectNode) world.post("/apply?dryRun=true", second).is(200);
    ObjectNode applied = (ObjectNode) world.post("/apply", second).is(200);
    world.post("/tick", "");

    assertThat(applied.<JsonNode>without("world"))
        .isEqualTo(trial.without("world"))
        .isEqualTo(
            json(
                "{created: false, added: ['resources/fresh'], changed: ['hz', 'systems/up'], removed: ['modules/old']}"));
    assertThat(world.read("/entities").findValuesAsText("n")).containsExactly("11");
    assertThat(world.read("/resources/kept").asInt()).isOne();
  }

  @Test
  void aRefusedApplyChangesNothing() {
    Api world = counterAt(1);
    JsonNode before = world.read("/export");

    world
        .post("/apply", "{hz: 1, systems: [{name: 's', script: 'function( end'}]}")
        .refused("script_syntax");
    world.post("/apply", "{name: 'another'}").refused("invalid_request", "another");

    assertThat(world.read("/export")).isEqualTo(before);
  }

  @Test
  void thePastCanBeReadComparedAndQuestioned() {
    Api world = counterAt(3);

    assertThat(world.read("/entities/1?at=1").at("/data/n").asInt()).isOne();
    assertThat(world.read("/export?at=2").get("tick").asInt()).isEqualTo(2);
    assertThat(world.read("/diff?from=1&to=2").get("changed"))
        .isEqualTo(json("[{id: 1, set: {n: 2}}]"));
    assertThat(world.read("/entities/1/history?field=n&from=2").get("changes"))
        .isEqualTo(json("[{tick: 3, by: 'system:up', field: 'n', old: 2, new: 3}]"));
    world.get("/hash?at=4").refused("not_found");
    world.get("/hash?at=1&atSeq=1").refused("invalid_request");
  }

  @Test
  void aForkGoesItsOwnWayAndARewindGoesBack() {
    Api world = counterAt(3);

    assertThat(
            world
                .post("/fork", "{name: 'branch', at: 1, resources: {r: 1}}")
                .is(201)
                .get("tick")
                .asInt())
        .isOne();
    assertThat(api.in("branch").read("/diff?against=" + world.worldName()))
        .isEqualTo(
            json("{entered: [], changed: [{id: 1, set: {n: 1}}], left: [], resources: {r: 1}}"));
    assertThat(world.post("/rewind", "{to: 2}").is(200).get("tick").asInt()).isEqualTo(2);
    assertThat(world.read("/entities/1").at("/data/n").asInt()).isEqualTo(2);
  }

  @Test
  void keyedCreationAndDeletionCanBeRepeated() {
    Api creating = api.with("Idempotency-Key", "create");
    Api deleting = api.with("Idempotency-Key", "delete").in("keyed");

    creating.post("/v1/worlds", "{name: 'keyed'}").is(201);
    creating.post("/v1/worlds", "{name: 'keyed'}").is(201);
    deleting.delete("").is(204);
    deleting.delete("").is(204);
  }
}
