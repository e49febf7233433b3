package dev.hatchery.client;

import static dev.hatchery.client.ScriptedServer.HANG_UP;
import static dev.hatchery.client.ScriptedServer.NEVER_ANSWER;
import static dev.hatchery.client.ScriptedServer.ok;
import static dev.hatchery.client.ScriptedServer.problem;
import static dev.hatchery.client.ScriptedServer.reply;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpHandler;
import dev.hatchery.client.ScriptedServer.Seen;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the client does when the network or the server lets it down. */
class TransportTest {
  private static final HttpHandler SPAWNED = ok("{\"id\":7,\"tags\":[],\"data\":{}}");
  private static final HttpHandler COUNTED = ok("{\"count\":2}");

  private final Hatchery.Builder builder = Hatchery.builder().retryFor(Duration.ofSeconds(60));
  private ScriptedServer server;
  private Hatchery client;

  private World world(HttpHandler... steps) throws IOException {
    server = new ScriptedServer(steps);
    client = builder.address(server.url()).build();
    return client.world("w");
  }

  /** The connection leaves the port in TIME_WAIT, so no other test's server is given it. */
  private static String closedPort() throws IOException {
    try (ServerSocket gone = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        var unused = new java.net.Socket(gone.getInetAddress(), gone.getLocalPort())) {
      gone.accept().close();
      return "http://127.0.0.1:" + gone.getLocalPort();
    }
  }

  @AfterEach
  void close() {
    if (server != null) {
      client.close();
      server.close();
    }
  }

  @Test
  void aWriteIsRepeatedUnderOneKeyAndTheNextGetsAnother() throws IOException {
    World world =
        world(HANG_UP, problem(503, "unavailable"), problem(429, "rate_limited"), SPAWNED);

    assertThat(world.spawn("a", Map.of())).isEqualTo(7);
    world.spawn("a", Map.of());

    List<String> keys = server.seen.stream().map(Seen::key).toList();
    assertThat(keys).hasSize(5).doesNotContainNull();
    assertThat(keys.subList(0, 4)).containsOnly(keys.get(0)).doesNotContain(keys.get(4));
  }

  @Test
  void anUnansweredWriteSaysSoAndCanBeRepeatedWithItsKey() throws IOException {
    builder.retryFor(Duration.ZERO);
    World world = world(HANG_UP, SPAWNED);

    var unknown =
        catchThrowableOfType(UnknownOutcomeException.class, () -> world.spawn("a", Map.of()));
    world.withKey(unknown.idempotencyKey().orElseThrow()).spawn("a", Map.of());

    assertThat(server.seen.get(1)).isEqualTo(server.seen.get(0));
  }

  @Test
  void onlyAWriteThatMayHaveArrivedIsInDoubt() throws IOException {
    builder.retryFor(Duration.ZERO);
    World world = world(HANG_UP, problem(429, "rate_limited"), problem(503, "unavailable"));

    assertThatThrownBy(() -> world.count("")).isInstanceOf(ConnectionException.class);
    assertThatThrownBy(world::tick).isInstanceOf(UnavailableException.class);
    assertThatThrownBy(world::tick).isInstanceOf(UnknownOutcomeException.class);
    try (Hatchery nowhere =
        Hatchery.builder().address(closedPort()).retryFor(Duration.ZERO).build()) {
      assertThatThrownBy(() -> nowhere.world("w").tick()).isInstanceOf(ConnectionException.class);
      assertThat(nowhere.isReady()).isFalse();
    }
  }

  @Test
  void aSilentServerTimesOut() throws IOException {
    builder.timeout(Duration.ofMillis(200)).retryFor(Duration.ZERO);
    World world = world(NEVER_ANSWER);

    assertThatThrownBy(world::summary)
        .isInstanceOf(ConnectionException.class)
        .hasMessageContaining("200 ms");
  }

  @Test
  void aDeleteWhoseReplyWasLostSucceeds() throws IOException {
    World world = world(HANG_UP, problem(404, "not_found"));

    world.deleteWorld();

    assertThatThrownBy(world::deleteWorld).isInstanceOf(NotFoundException.class);
  }

  @Test
  void theNextAddressTakesOverFromADeadOne() throws IOException {
    builder.address(closedPort());

    assertThat(world(COUNTED).count("")).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({
    "400, invalid_query, InvalidRequestException",
    "400, script_syntax, ScriptException",
    "403, forbidden, AccessDeniedException",
    "410, history_gone, NotFoundException",
    "409, conflict, ConflictException",
    "422, budget_exceeded, ScriptException",
    "418, of_the_future, ProblemException"
  })
  void aRefusalIsTypedAndNotRepeated(int status, String code, String type) throws IOException {
    ProblemException refusal =
        catchThrowableOfType(ProblemException.class, world(problem(status, code))::tick);

    assertThat(refusal.getClass().getSimpleName()).isEqualTo(type);
    assertThat(refusal.code()).isEqualTo(code);
    assertThat(refusal.problem().line()).isEqualTo(3);
    assertThat(server.seen).hasSize(1);
  }

  @Test
  void aProxysErrorPageIsRetried() throws IOException {
    assertThat(world(reply(502, "text/html", "<h1>Bad</h1>"), COUNTED).count("")).isEqualTo(2);
  }

  @Test
  void theTokenIsAskedForAtEachAttempt() throws IOException {
    AtomicInteger issued = new AtomicInteger();
    builder.token(() -> "t" + issued.incrementAndGet() + "\n");

    world(HANG_UP, COUNTED).count("");

    assertThat(server.seen)
        .extracting(Seen::authorization)
        .containsExactly("Bearer t1", "Bearer t2");
  }

  @ParameterizedTest
  @NullSource
  @ValueSource(strings = {"", " "})
  void aBlankTokenIsNone(String token) throws IOException {
    builder.token(token);

    world(COUNTED).count("");

    assertThat(server.seen.get(0).authorization()).isNull();
  }

  @Test
  void namesAndExpressionsStayInTheirPlace() throws IOException {
    world(COUNTED);

    client.world("a/b é?").count(Query.of("x|y").where("e.a + 1 & 2"));

    assertThat(server.seen.get(0).target())
        .isEqualTo("/v1/worlds/a%2Fb%20%C3%A9%3F/count?query=x%7Cy&where=e.a%20%2B%201%20%26%202");
    assertThatThrownBy(() -> client.world("w").deleteResource(".."))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void anOptionThatARouteCannotHonourIsRefusedBeforeSending() throws IOException {
    World world = world(SPAWNED);

    assertThatThrownBy(() -> world.dryRun().delete(1)).hasMessageContaining("no dry run");
    assertThatThrownBy(() -> world.at(3).tick()).hasMessageContaining("past");
    assertThat(server.seen).isEmpty();
  }

  @Test
  void pagesAreFetchedOnlyAsTheyAreRead() throws IOException {
    String page = "{\"entities\":[{\"id\":%d,\"tags\":[],\"data\":{}}],\"next\":%s}";
    World world =
        world(ok(page.formatted(1, 1)), ok(page.formatted(2, 2)), ok(page.formatted(3, null)));

    assertThat(world.entities("").limit(2).map(Entity::id)).containsExactly(1L, 2L);

    assertThat(server.seen).hasSize(2);
    assertThat(server.seen.get(1).target()).endsWith("after=1");
  }

  @Test
  void callsPastThePoolWaitTheirTurn() throws IOException {
    AsyncWorld world = world(COUNTED).async();

    List<CompletableFuture<Long>> calls =
        Stream.generate(() -> world.count("")).limit(3L * ConnectionPool.MAX_CONNECTIONS).toList();

    assertThat(calls.stream().map(CompletableFuture::join)).containsOnly(2L);
  }

  @Test
  void callsPastTheLimitAreRefusedAtOnce() throws IOException {
    AsyncWorld world = world(NEVER_ANSWER).async();

    assertThat(Stream.generate(world::summary).limit(Transport.MAX_CALLS))
        .noneMatch(CompletableFuture::isDone);

    assertThatThrownBy(world.summary()::join).hasMessageContaining("already waiting");
  }

  @Test
  void closingFailsWhatWaitsAndLeavesNoThread() throws IOException {
    World world = world(NEVER_ANSWER);
    CompletableFuture<TickResult> tick = world.async().tick();
    await().until(() -> server.seen.size() == 1);

    client.close();

    assertThatThrownBy(tick::join).hasCauseInstanceOf(UnknownOutcomeException.class);
    assertThatThrownBy(world::summary).hasMessageContaining("closed");
    assertThat(Thread.getAllStackTraces().keySet())
        .extracting(Thread::getName)
        .noneMatch(name -> name.startsWith("hatchery") || name.startsWith("globalEventExecutor"));
  }

  @ParameterizedTest
  @CsvSource({
    "localhost:8420, http://localhost:8420",
    "' HTTPS://game.example/api/ ', https://game.example:443/api",
    "http://my_service:1/, http://my_service:1",
    "http://[::1]:8420, http://[::1]:8420"
  })
  void addressesAreReadAsPeopleWriteThem(String typed, String meant) {
    assertThat(Address.parse(typed)).hasToString(meant);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "ftp://localhost", "http://", "localhost:99999", "local host"})
  void whatIsNoAddressIsRefused(String typed) {
    assertThatThrownBy(() -> Hatchery.connect(typed)).hasMessageContaining("is not an address");
  }

  @Test
  void aReplyThatWasCutAtALimitSaysSo() throws IOException {
    World world =
        world(
            ok("{\"changes\":[],\"truncated\":[\"changes\"]}"),
            ok("{\"changes\":[]}"),
            ok("{\"truncated\":[\"logs\"]}"));

    assertThat(world.history(1).truncated()).isTrue();
    assertThat(world.history(1).truncated()).isFalse();
    assertThat(world.eval("").truncated()).containsExactly("logs");
  }
}
