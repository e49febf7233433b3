package dev.hatchery.server.rest;

import static dev.hatchery.server.rest.Api.encoded;
import static dev.hatchery.server.rest.Api.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;

class EntityRoutesTest extends WithServer {
  @Test
  void anEntityIsSpawnedPatchedRetaggedAndDeleted() {
    Api world = api.newWorld("");

    assertThat(
            world
                .post("/entities", "{tags: 'b a', data: {p: {x: 1, y: 2}, old: 1}, groups: ['g']}")
                .is(201))
        .isEqualTo(
            json("{id: 1, tags: ['a', 'b'], data: {old: 1, p: {x: 1, y: 2}}, groups: ['g']}"));
    assertThat(
            world
                .send("PATCH", "/entities/1", "{data: {p: {y: 3}, old: null}}")
                .is(200)
                .get("data"))
        .isEqualTo(json("{p: {x: 1, y: 3}}"));
    assertThat(world.post("/entities/1/tags", "{add: ['c'], remove: 'a'}").is(200).get("tags"))
        .isEqualTo(json("['b', 'c']"));
    assertThat(world.read("/archetypes"))
        .isEqualTo(json("{archetypes: [{tags: ['b', 'c'], count: 1}]}"));
    world.delete("/entities/1").is(204);
    world.delete("/entities/1").is(204);
    assertThat(world.get("/entities/1").refused("not_found").get("entity").asInt()).isEqualTo(1);
  }

  @Test
  void pagesFollowOneAnotherAtOneInstant() {
    Api world = api.newWorld("entities: [{tags: 'a', data: {x: 1, y: 2}, count: 4}, {tags: 'b'}]");

    JsonNode first = world.read("/entities?query=a&limit=2&fields=x");
    world.delete("/entities/3");
    JsonNode second =
        world.read(
            "/entities?query=a&limit=2&after=" + first.get("next") + "&atSeq=" + first.get("seq"));

    assertThat(first.get("entities"))
        .isEqualTo(
            json("[{id: 1, tags: ['a'], data: {x: 1}}, {id: 2, tags: ['a'], data: {x: 1}}]"));
    assertThat(second.findValuesAsText("id")).containsExactly("3", "4");
    assertThat(second.get("next").isNull()).isTrue();
  }

  @Test
  void aPageHoldsAThousandUnlessToldAndALongOneArrivesWhole() {
    Api world =
        api.newWorld(
            "entities: [{data: {text: 'forty characters, or near enough to it'}, count: 5000}]");

    assertThat(world.read("/entities").get("next").asInt()).isEqualTo(1000);
    assertThat(world.read("/entities?limit=5000").get("entities")).hasSize(5000);
  }

  @Test
  void filtersNarrowListsAndCounts() {
    Api world =
        api.newWorld(
            "entities: [{tags: 'enemy', data: {hp: 5}}, {tags: 'enemy', data: {hp: 50}}, {}]");
    String weak = "?where=" + encoded("e.hp < 10");

    assertThat(world.read("/entities" + weak).findValuesAsText("id")).containsExactly("1");
    assertThat(world.read("/count" + weak)).isEqualTo(json("{count: 1}"));
    assertThat(world.read("/count?query=&where=&at=")).isEqualTo(json("{count: 3}"));
    assertThat(world.read("/count?query=enemi").get("warnings").toString()).contains("enemy");
    world.get("/count?query=a:inn").refused("invalid_query");
    world.get("/count?where=" + encoded("e.hp <")).refused("script_syntax");
  }

  @Test
  void aBatchIsAllOrNothing() {
    Api world = api.newWorld("");
    String ops = "{op: 'spawn', tags: 'a', count: 2}, {op: 'tag', query: 'a', tags: 'b'}";

    JsonNode failed =
        world
            .post("/batch", "{ops: [" + ops + ", {op: 'expect', id: 1, where: 'false'}]}")
            .refused("conflict");

    assertThat(failed.get("op").asInt()).isEqualTo(2);
    assertThat(world.post("/batch", "{ops: [" + ops + "]}").is(200))
        .isEqualTo(json("{results: [{ids: [1, 2]}, {count: 2}], seq: 1}"));
  }

  @Test
  void aDryRunShowsItsDifferenceAndCommitsNothing() {
    Api world = api.newWorld("entities: [{data: {x: 1, y: 1}, count: 3}], resources: {gone: 1}");
    String batch =
        """
        {ops: [{op: 'spawn'}, {op: 'delete', id: 2}, {op: 'update', id: 1, data: {x: 2, y: null}},
               {op: 'update', id: 3, data: {x: 1}}, {op: 'setResource', name: 'gone', value: null}]}
        """;

    assertThat(world.post("/batch?dryRun=True", batch).is(200).get("diff"))
        .isEqualTo(
            json(
                """
                {entered: [{id: 4, tags: [], data: {}}], changed: [{id: 1, set: {x: 2}, unset: ['y']}],
                 left: [2], resources: {gone: null}}
                """));
    assertThat(world.read("").get("seq").asInt()).isZero();
  }

  @Test
  void resourcesAreBareValues() {
    Api world = api.newWorld("");

    assertThat(world.put("/resources/score", "3").is(201)).isEqualTo(json("3"));
    world.put("/resources/score", "[null, {a: false}]").is(200);
    assertThat(world.read("/resources"))
        .isEqualTo(json("{resources: {score: [null, {a: false}]}}"));
    assertThat(world.read("/resources/score?atSeq=1")).isEqualTo(json("3"));
    world.get("/resources/scroe").refused("not_found", "did you mean 'score'");
    world.delete("/resources/score").is(204);
    world.get("/resources/score").refused("not_found");
  }

  @Test
  void eventsWaitForTheNextTickAndNameAMintedSender() {
    Api world = api.newWorld("");
    Api writer = world.as(api.mint("subject: 'bot', role: 'writer', worlds: ['*']"));

    world.post("/events", "{name: 'a', data: 1}").is(202);
    writer.post("/events", "{name: 'b'}").is(202);
    writer.post("/batch", "{ops: [{op: 'emit', name: 'c'}]}").is(200);

    assertThat(world.read("/events").get("events"))
        .map(event -> event.get("name").asText() + ":" + event.path("sender").asText())
        .containsExactly("a:", "b:bot", "c:bot");
    world.post("/events", "{name: 'player.joined'}").refused("invalid_request", "reserved");
    world.delete("/events").is(204);
    assertThat(world.read("/events").get("events")).isEmpty();
  }

  @Test
  void aKeyedWriteHappensOnce() {
    Api keyed = api.newWorld("").with("Idempotency-Key", "k");

    JsonNode first = keyed.post("/entities", "{tags: 'a'}").is(201);

    assertThat(keyed.post("/entities", "{tags: 'a'}").is(201)).isEqualTo(first);
    keyed.post("/entities", "{tags: 'b'}").refused("conflict");
    keyed.post("/tick", "").refused("conflict");
    keyed.with("Idempotency-Key", "K").post("/entities", "{tags: 'a'}").is(201);
    keyed
        .with("Idempotency-Key", "k".repeat(256))
        .post("/entities", "{}")
        .refused("invalid_request");
    assertThat(keyed.read("/count").get("count").asInt()).isEqualTo(2);
  }
}
