package dev.hatchery.server.rest;

import static dev.hatchery.server.rest.HttpTest.chunked;
import static dev.hatchery.server.rest.HttpTest.gzipped;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.model.Limits;
import dev.hatchery.server.HatcheryServer;
import dev.hatchery.server.config.Limit;
import dev.hatchery.server.config.ServerConfig;
import dev.hatchery.server.config.WorldLimits;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Each limit on one request admits its edge, and refuses the next by name, with nothing changed.
 */
@Tag("small-heap")
class LimitsTest extends WithServer {
  private static final int BODY_BYTES = 50_000;
  private static final int DOCUMENT_BYTES = 600_000;

  private record Edge(
      String named, int limit, String method, String path, IntFunction<String> body) {
    Api.Answer send(Api world, int size) {
      return world.send(method, path.formatted(size), body.apply(size));
    }

    @Override
    public String toString() {
      return named + " on " + path;
    }
  }

  @Override
  ServerConfig.Builder config() {
    return ServerConfig.builder()
        .limit(Limit.MAX_HEADER_BYTES, 2000)
        .limit(Limit.MAX_BODY_BYTES, BODY_BYTES)
        .limit(Limit.MAX_DOCUMENT_BYTES, DOCUMENT_BYTES)
        .limit(Limit.MAX_DOCUMENT_PART_BYTES, 100_000)
        .limit(Limit.MAX_SCRIPT_CHARS, 100)
        .limit(Limit.MAX_BATCH_OPS, 3)
        .limit(Limit.MAX_PAGE_ENTITIES, 7)
        .limit(Limit.MAX_REQUEST_TICKS, 5)
        .limit(Limit.MAX_ROW_BYTES, 1000)
        .limit(Limit.MAX_BARS, 1)
        .limit(Limit.HISTORY_TICKS, 3)
        .worldLimits(
            new WorldLimits(
                Limits.UNSET.with(dev.hatchery.engine.model.Limit.TAGS_PER_ENTITY, 4),
                Limits.UNSET.with(dev.hatchery.engine.model.Limit.ENTITIES, 10)));
  }

  private static String script(int length) {
    return "'" + "%%-%ds".formatted(length).formatted("return function(n) return n end") + "'";
  }

  private static String each(int count, String pattern) {
    return IntStream.range(0, count).mapToObj(pattern::formatted).collect(Collectors.joining(","));
  }

  private static byte[] padded(String json, int length) {
    return (json + " ".repeat(length - json.length())).getBytes(UTF_8);
  }

  Stream<Edge> edges() {
    String scripts = "--max-script-chars";
    IntFunction<String> spawnAndReturn =
        n -> "{script: 'world.ent() return (\"x\"):rep(" + n + ")'}";
    return Stream.of(
        new Edge(scripts, 100, "PUT", "/systems/s", n -> "{script: " + script(n) + "}"),
        new Edge(scripts, 100, "PUT", "/modules/m", n -> "{script: " + script(n) + "}"),
        new Edge(
            scripts, 100, "PUT", "/components/c", n -> "{type: 'int', init: " + script(n) + "}"),
        new Edge(scripts, 100, "POST", "/eval", n -> "{script: '" + " ".repeat(n) + "'}"),
        new Edge(
            scripts, 100, "POST", "/apply", n -> "{modules: {m: {script: " + script(n) + "}}}"),
        new Edge(
            "--max-batch-ops",
            3,
            "POST",
            "/batch",
            n -> "{ops: [" + each(n, "{op: 'spawn'}") + "]}"),
        // A string counts 40 bytes, and two for each character.
        new Edge("--max-row-bytes", 480, "POST", "/eval", spawnAndReturn),
        new Edge("--max-row-bytes", 480, "POST", "/eval?dryRun=true", spawnAndReturn),
        new Edge("--max-page-entities", 7, "GET", "/entities?limit=%d", n -> ""),
        new Edge("--max-request-ticks", 5, "POST", "/tick", n -> "{count: " + n + "}"),
        new Edge("--max-request-ticks", 5, "POST", "/tick?dryRun=true", n -> "{count: " + n + "}"),
        new Edge(
            "limits.entities",
            10,
            "POST",
            "/batch",
            n -> "{ops: [{op: 'spawn', count: " + n + "}]}"),
        new Edge("limits.entities", 10, "POST", "/apply", n -> "{limits: {entities: " + n + "}}"),
        new Edge(
            "limits.tagsPerEntity",
            4,
            "POST",
            "/entities",
            n -> "{tags: '" + each(n, "t%d") + "'}"),
        new Edge(
            "limits.fieldsPerEntity",
            4096,
            "POST",
            "/entities",
            n -> "{data: {" + each(n, "f%d: 1") + "}}"),
        new Edge(
            "limits.valueDepth", 64, "PUT", "/resources/r", n -> "[".repeat(n) + "]".repeat(n)),
        new Edge(
            "limits.valueDepth",
            64,
            "POST",
            "/entities",
            n -> "{data: {x: " + "[".repeat(n) + "]".repeat(n) + "}}"),
        new Edge(
            "limits.valueDepth",
            64,
            "POST",
            "/events",
            n -> "{name: 'e', data: " + "[".repeat(n) + "]".repeat(n) + "}"),
        new Edge("256 tags", 256, "PUT", "/views/v", n -> "{query: '" + each(n, "t%d") + "'}"),
        new Edge(
            "64 fields",
            64,
            "PUT",
            "/components/c",
            n -> "{fields: {" + each(n, "f%d: 'int'") + "}}"));
  }

  @ParameterizedTest
  @MethodSource("edges")
  void theEdgeIsAdmittedAndTheNextRefused(Edge edge) {
    Api world = api.newWorld("");

    edge.send(world, edge.limit() + 1).refused("too_large", edge.named());

    assertThat(world.read("").get("seq").asInt()).isZero();
    assertThat(edge.send(world, edge.limit()).status()).isBetween(200, 202);
  }

  @Test
  void aBodyIsCountedHoweverItIsSent() throws IOException {
    Api world = api.newWorld("");

    for (Api.Answer answer : inEveryWay(world, "/entities", padded("{}", BODY_BYTES + 1))) {
      answer.refused("too_large", "--max-body-bytes");
    }
    assertThat(inEveryWay(world, "/entities", padded("{}", BODY_BYTES)))
        .map(answer -> answer.is(201).get("id").asInt())
        .containsExactly(1, 2, 3);
  }

  @Test
  void aDocumentIsCountedHoweverItIsSent() throws IOException {
    Api world = api.newWorld("");

    for (Api.Answer answer : inEveryWay(world, "/apply", padded("{}", DOCUMENT_BYTES + 1))) {
      answer.refused("too_large", "--max-document-bytes");
    }
    for (Api.Answer answer : inEveryWay(world, "/apply", padded("{}", DOCUMENT_BYTES))) {
      answer.is(200);
    }
  }

  @Test
  void aDocumentsPartsAreBoundedInMemory() {
    String numbers = "[" + String.join(",", Collections.nCopies(5000, "0")) + "]";

    api.post("/v1/worlds", "{name: 'a', resources: {r: " + numbers + "}}")
        .refused("too_large", "100000 bytes");
    api.post("/v1/worlds", "{name: 'a', entities: [{data: {r: " + numbers + "}}]}")
        .refused("too_large", "100000 bytes");
  }

  @Test
  void aDeclaredLengthIsRefusedBeforeTheBodyComes() throws IOException {
    String reply =
        Wire.exchange(
            server.port(),
            "POST /v1/worlds HTTP/1.1",
            "Host: localhost",
            "Content-Length: 999999999999");

    assertThat(reply).startsWith("HTTP/1.1 413").contains("--max-document-bytes");
  }

  @Test
  void aClientThatSendsAllBeforeItReadsStillGetsTheRefusal() throws IOException {
    int length = 32 << 20;
    try (Wire wire = new Wire(server.port())) {
      wire.head("POST /v1/worlds HTTP/1.1", "Host: localhost", "Content-Length: " + length);

      assertThat(wire.send(" ".repeat(length)).reply()).startsWith("HTTP/1.1 413");
    }
  }

  @Test
  void aLongUrlOrHeaderIsRefused() {
    Api world = api.newWorld("");

    world.get("/count?where=" + "1".repeat(1500)).is(200);
    world.get("/count?where=" + "1".repeat(2000)).refused("too_large", "--max-header-bytes");
    world.with("Cookie", "c".repeat(2000)).get("").refused("too_large", "--max-header-bytes");
  }

  @Test
  void historyEndsWhereTheFlagSays() {
    Api world = api.newWorld("");
    world.post("/tick", "{count: 5}").is(200);
    world.get("/count?at=2").is(200);
    assertThat(world.get("/count?at=1").status()).isEqualTo(410);
  }

  @Test
  void barsAreCounted() {
    api.put("/v1/bars/first", "").is(204);
    api.put("/v1/bars/first", "").is(204);

    api.put("/v1/bars/second", "").refused("too_large", "--max-bars");
  }

  @Test
  void worldsAreCounted() {
    try (HatcheryServer small = HatcheryServer.start(config().limit(Limit.MAX_WORLDS, 2).build())) {
      Api other = Api.of(small.url());
      Api world = other.newWorld("");
      world.post("/fork", "{name: 'second'}").is(201);

      world.post("/fork", "{name: 'third'}").refused("too_large", "--max-worlds");
      other.post("/v1/worlds", "{name: 'third'}").refused("too_large", "--max-worlds");
      world.delete("").is(204);
      other.post("/v1/worlds", "{name: 'third'}").is(201);
    }
  }

  private static List<Api.Answer> inEveryWay(Api world, String path, byte[] body)
      throws IOException {
    return List.of(
        world.raw("POST", path, new String(body, UTF_8)),
        world.raw("POST", path, chunked(body)),
        world.with("Content-Encoding", "gzip").raw("POST", path, gzipped(body)));
  }
}
