package dev.hatchery.server.rest;

import static dev.hatchery.server.rest.Api.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.fasterxml.jackson.databind.JsonNode;
import dev.hatchery.client.Batch;
import dev.hatchery.client.Fork;
import dev.hatchery.client.Hatchery;
import dev.hatchery.client.Rewind;
import dev.hatchery.client.ScriptException;
import dev.hatchery.client.TickResult;
import dev.hatchery.client.Ticks;
import dev.hatchery.client.World;
import dev.hatchery.client.WorldStream;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ExperimentsTest extends WithServer {
  private static final String GROW =
      """
      resources: {p: {rate: 1, size: 3}, census: {n: 0}},
      grids: {g: {size: [{resource: 'p.size'}, 2]}},
      systems: [{name: 's', script: 'function() local c = world.res.census c.n += world.res.p.rate \
      c.width = world.grid.g.width c.id = world.ent("a", {x = math.random()}).id \
      assert(c.n ~= 50) if c.n >= 100 then world.stop() end end'}]""";
  private static final String SET_N = "{op: 'setResource', name: 'census', value: {n: %d}}";

  @Test
  void opsComeWithTheFirstTickOnly() {
    Api world = api.newWorld(GROW);
    JsonNode reply =
        world
            .post(
                "/tick",
                "{count: 5, collect: ['census.n'], ops: [{op: 'spawn', data: {x: 7}}, "
                    + SET_N.formatted(98)
                    + "]}")
            .is(200);
    assertThat(reply.get("rows"))
        .isEqualTo(json("[{tick: 1, 'census.n': 99}, {tick: 2, 'census.n': 100}]"));
    assertThat(reply.get("results")).isEqualTo(json("[{ids: [1]}, {}]"));
    assertThat(reply.get("stopped").asBoolean()).isTrue();
    assertThat(reply.get("seq").asInt()).isEqualTo(2);
    assertThat(world.read("/resources/census?at=1").get("n").asInt()).isEqualTo(99);
    assertThat(world.read("/entities/1/history").at("/changes/0/by").asText())
        .startsWith("client:");
    assertThat(world.read("/entities/2/history").at("/changes/0/by").asText())
        .isEqualTo("system:s");
  }

  @Test
  void opsAndTheirTickFailTogether() {
    Api world = api.newWorld(GROW);
    JsonNode before = world.read("/export");
    String spawn = "{op: 'spawn'}, ";
    assertThat(
            world
                .post("/tick", "{ops: [" + spawn + "{op: 'expect', id: 9}]}")
                .refused("conflict")
                .get("op")
                .asInt())
        .isEqualTo(1);
    assertThat(world.read("").get("lastError").isNull()).isTrue();
    world.post("/tick", "{ops: [" + spawn + SET_N.formatted(49) + "]}").is(422);
    world
        .post("/tick", "{count: 0, ops: [{op: 'spawn'}]}")
        .refused("invalid_request", "'count' cannot be 0");
    assertThat(
            world
                .post("/tick?dryRun=true", "{count: 2, ops: [{op: 'spawn'}]}")
                .is(200)
                .at("/diff/entered"))
        .hasSize(3);
    assertThat(world.read("/export")).isEqualTo(before);
  }

  @Test
  void collectWarnsOfWhatNoTickHad() {
    JsonNode reply =
        api.newWorld(GROW).post("/tick", "{collect: 'census.width, census.widht'}").is(200);
    assertThat(reply.get("warnings"))
        .singleElement()
        .asString()
        .contains("'census.widht'", "did you mean 'census.width'");
  }

  @Test
  void aRewindRepeatsTheRunOrVariesIt() {
    Api world = api.newWorld(GROW);
    world.post("/tick", "{count: 3}").is(200);
    JsonNode first = world.read("/hash");
    world.post("/rewind", "{to: 1, reuseIds: true}").is(200);
    world.post("/tick", "{count: 2}").is(200);
    assertThat(world.read("/hash")).isEqualTo(first);

    world.post("/rewind", "{to: 1, reuseIds: true, seed: 5}").is(200);
    world.post("/tick", "{count: 2}").is(200);
    assertThat(world.read("/hash")).isNotEqualTo(first);

    world
        .post("/rewind", "{to: 1, set: {'p.rate': 10, 'p.size': 8}, resources: {census: {n: 5}}}")
        .is(200);
    world.post("/tick", "{count: 2}").is(200);
    assertThat(world.read("/resources/census?at=2")).isEqualTo(json("{n: 15, width: 8, id: 4}"));
    assertThat(world.read("/resources/census?at=1")).isEqualTo(json("{n: 1, width: 3, id: 1}"));
  }

  @Test
  void setReadsTheWrapAgainAndResourcesDoNot() {
    Api world =
        api.newWorld(
            """
            wrap: [{resource: 'p.size'}, 0], resources: {p: {size: 10}},
            systems: [{name: 's', script: 'function() \
            world.res.dx = world.offset({x = 0, y = 0}, {x = 9, y = 0}) end'}]""");
    Map.of("resources: {p: {size: 12}}", -1, "set: {'p.size': 12}", -3)
        .forEach(
            (change, dx) -> {
              world.post("/rewind", "{to: 0, " + change + "}").is(200);
              assertThat(world.post("/tick", "{collect: 'dx'}").is(200).at("/rows/0/dx").asInt())
                  .isEqualTo(dx);
            });
  }

  @Test
  void setRefusesWhatIsNotThere() {
    Api world = api.newWorld(GROW);
    world.post("/tick", "{}").is(200);
    world
        .post("/rewind", "{to: 0, set: {'p.rat': 1}}")
        .refused("invalid_request", "did you mean 'p.rate'");
    world.post("/rewind", "{to: 0, set: {'p.size': -1}}").is(400);
    world
        .post("/fork", "{name: 'never', set: {'p.rate': null}}")
        .refused("invalid_request", "cannot remove");
    assertThat(world.post("/tick", "{}").is(200).get("tick").asInt()).isEqualTo(2);
  }

  @Test
  void aSeedPastWhatANumberHoldsComesAndGoesAsAString() {
    // The schemas keep the released type, an integer, so strings go by ways that do not check them.
    api.raw("POST", "/v1/worlds", "{\"name\": \"seeded\", \"seed\": \"9007199254740993\"}").is(201);
    try (Hatchery hatchery = Hatchery.connect(server.url())) {
      assertThat(hatchery.world("seeded").export().get("seed").textValue())
          .isEqualTo("9007199254740993");
    }
    Api world = api.newWorld("seed: 1");
    world
        .post("/rewind", "{to: 0, seed: 9007199254740993}")
        .refused("invalid_request", "send it as a string");
    world.post("/rewind", "{to: 0, seed: 9223372036854775808}").refused("invalid_request", "2^63");
    world.raw("POST", "/rewind", "{\"to\": 0, \"seed\": \"7\"}").is(200);
    assertThat(world.read("/export").get("seed").intValue()).isEqualTo(7);
  }

  @Test
  void applyingAGridsCellsAgainIsNoChange() {
    String grids = "grids: {g: {cells: [[1, 2]], wrap: %s}}";
    Api world = api.newWorld(grids.formatted(false));
    String document = "{name: '" + world.worldName() + "', " + grids + "}";
    assertThat(world.post("/apply", document.formatted(false)).is(200).get("changed")).isEmpty();
    assertThat(world.post("/apply", document.formatted(true)).is(200).get("changed"))
        .isEqualTo(Api.json("['grids/g']"));
  }

  @Test
  void theClientDrivesAnEnvironment() {
    try (Hatchery hatchery = Hatchery.connect(server.url())) {
      World world =
          hatchery
              .world(api.newWorld(GROW).worldName())
              .fork(Fork.named("episode").seed(Long.MIN_VALUE).set("p.rate", 3).set("p.size", 5));
      assertThat(world.export().get("seed").asText()).isEqualTo(Long.toString(Long.MIN_VALUE));
      Ticks step =
          Ticks.count(1)
              .ops(new Batch().spawn("a", Map.of()).setResource("census", Map.of("n", 97)))
              .collect("census.width");
      try (WorldStream stream = world.stream()) {
        TickResult result = stream.tick(step).join();
        assertThat(result.stopped()).isTrue();
        assertThat(result.results().get(0).ids()).containsExactly(1L);
        assertThat(result.rows().get(0).get("census.width").asInt()).isEqualTo(5);
      }
      world.rewind(Rewind.to(0).reuseIds().set("census.n", 41));
      assertThatExceptionOfType(ScriptException.class)
          .isThrownBy(() -> world.tick(Ticks.count(5).collect("census.id")))
          .satisfies(
              e ->
                  assertThat(e.rows())
                      .extracting(row -> row.get("census.id").asInt())
                      .containsExactly(1, 2));
    }
  }
}
