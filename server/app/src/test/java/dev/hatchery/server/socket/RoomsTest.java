package dev.hatchery.server.socket;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.hatchery.client.Applied;
import dev.hatchery.client.ConflictException;
import dev.hatchery.client.Hatchery;
import dev.hatchery.client.Joined;
import dev.hatchery.client.Mirror;
import dev.hatchery.client.Room;
import dev.hatchery.client.Subscription;
import dev.hatchery.client.World;
import dev.hatchery.server.config.Limit;
import dev.hatchery.server.config.ServerConfig;
import dev.hatchery.server.config.Storage;
import dev.hatchery.server.rest.Api;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Guests, rooms and seats, as a game's players and its admin see them. */
class RoomsTest {
  private static final String PLAY =
      "views: {play: {sends: ['move'], events: ['ended']}, spy: {}}, hz: 20";
  private static final String GUESTS = PLAY + ", guests: {views: ['play']}";
  private static final String PAIRS = GUESTS + ", rooms: {maxPlayers: 2}";
  private static final int MAX_ROOMS = 12;

  private static Rig rig;

  @BeforeAll
  static void start(@TempDir Path folder) {
    rig =
        new Rig(
            ServerConfig.builder()
                .storage(new Storage.Folder(folder))
                .limit(Limit.MAX_ROOMS, MAX_ROOMS));
  }

  @AfterAll
  static void stop() {
    rig.close();
  }

  @Test
  void aStrangerCannotTellAWorldWithoutGuestsFromNone() {
    Api closed = admin().newWorld(PLAY + ", rooms: {maxPlayers: 2}");
    String guest = token(join(admin().newWorld(GUESTS), ""));

    assertThat(nobody(closed).post("/join", "").refused("unauthorized"))
        .isEqualTo(nobody(closed).in("absent").post("/join", "").refused("unauthorized"));
    closed.as(guest).post("/join", "").refused("forbidden");
    closed.as(guest).in("absent").post("/join", "").refused("forbidden");
    assertThat(players(closed)).isEmpty();
  }

  @Test
  void aGuestKeepsItsSubjectInEveryWorldAndGetsOnlyTheGuestsViews() {
    Api first = admin().newWorld(GUESTS);
    Api second = admin().newWorld(PLAY + ", guests: {views: ['spy']}");
    JsonNode guest = join(first, "");
    JsonNode again = rejoin(second, guest, "");

    assertThat(join(first, "").get("subject")).isNotEqualTo(guest.get("subject"));
    assertThat(again.get("subject")).isEqualTo(guest.get("subject"));
    assertThat(Instant.ofEpochSecond(again.get("expiresAt").asLong()))
        .isAfter(Instant.now().plus(Duration.ofDays(29)));
    assertThat(world(guest)).isEqualTo(first.worldName());
    assertThat(connect(guest).verdictOn("{type: 'subscribe', ref: 1, sub: 's', view: 'spy'}"))
        .isEqualTo("forbidden");
    assertThatThrownBy(() -> connect(world(guest), token(again))).satisfies(Wire.refusedWith(403));
    nobody(first).post("/join", "{new: true}").refused("invalid_request", "no 'rooms'");
    nobody(first).raw("POST", "/join", " ".repeat(70_000)).refused("too_large");
  }

  @Test
  void aMintedPlayerGetsNoMoreViewsOrTimeThanItHolds() {
    Api pattern = admin().newWorld(PAIRS);
    String grant =
        "{subject: 'ada', role: 'player', views: ['spy'], ttlSeconds: 600, worlds: ['%s']}";
    JsonNode minted = admin().post("/v1/tokens", grant.formatted(pattern.worldName())).is(201);
    JsonNode seat = rejoin(pattern, minted, "");
    JsonNode again = rejoin(pattern, seat, "");

    assertThat(again.get("expiresAt")).isEqualTo(minted.get("expiresAt"));
    assertThat(again.get("world")).isEqualTo(seat.get("world"));
    assertThat(
            rig.open(rig.admin().world(world(seat)), "", token(again))
                .verdictOn("{type: 'subscribe', ref: 1, sub: 's', view: 'play'}"))
        .isEqualTo("forbidden");
    admin().newWorld(GUESTS).as(token(again)).post("/join", "").refused("forbidden");
    assertThatThrownBy(() -> connect(world(seat), token(minted))).satisfies(Wire.refusedWith(403));
  }

  @Test
  void concurrentJoinsFillRoomsUpToTheirLimit() {
    Api pattern = admin().newWorld(GUESTS + ", rooms: {maxPlayers: 3}");
    List<CompletableFuture<Api.Answer>> joins =
        IntStream.range(0, 3 * MAX_ROOMS + 5)
            .mapToObj(i -> nobody(pattern).start("POST", "/join", BodyPublishers.noBody()))
            .toList();

    assertThat(joins.stream().map(CompletableFuture::join).filter(it -> it.status() != 200))
        .hasSize(5)
        .allSatisfy(answer -> answer.refused("rate_limited", "--max-rooms"));
    assertThat(players(pattern)).hasSize(MAX_ROOMS).containsOnly(3);
  }

  @Test
  void oneSubjectsConcurrentJoinsTakeOneSeat() {
    Api guest = admin().newWorld(PAIRS).as(token(join(admin().newWorld(GUESTS), "")));
    List<CompletableFuture<Api.Answer>> joins =
        IntStream.range(0, 8)
            .mapToObj(i -> guest.start("POST", "/join", BodyPublishers.noBody()))
            .toList();

    assertThat(joins.stream().map(join -> world(join.join().is(200))).distinct()).hasSize(1);
    assertThat(players(admin().in(guest.worldName()))).containsExactly(1);
  }

  @Test
  void aRoomIsARunningForkAndItsCopiesAreOrdinary() {
    Api pattern = admin().newWorld(PAIRS + ", resources: {map: 7}, durable: false");
    Api room = room(join(pattern, ""));
    JsonNode export = room.read("/export");

    assertThat(room.read("").get("pattern").asText()).isEqualTo(pattern.worldName());
    assertThat(room.read("").get("running").asBoolean()).isTrue();
    assertThat(export.at("/resources/map").asInt()).isEqualTo(7);
    assertThat(export.get("seed").asText())
        .isNotIn("0", room(join(pattern, "{new: true}")).read("/export").get("seed").asText());
    admin()
        .raw("POST", "/v1/worlds", export.toString())
        .refused("invalid_request", "name of a room");

    Api copy = admin().in(pattern.worldName() + "." + "0".repeat(20));
    assertThat(room.post("/fork", "{name: '" + copy.worldName() + "'}").is(201).has("pattern"))
        .isFalse();
    copy.post("/eval", "{script: 'world.close()'}").is(200);
    copy.post("/tick", "").is(200);
    nobody(copy).post("/join", "").refused("unauthorized");
    String reader =
        admin().mint("subject: 'r', role: 'reader', worlds: ['" + pattern.worldName() + "']");
    copy.as(reader).get("").refused("forbidden");
    assertThat(admin().as(reader).read("/v1/worlds").get("worlds")).hasSize(3);
  }

  @Test
  void aCodeLeadsToItsRoomAndGivesUpTheFormerSeat() {
    Api pattern = admin().newWorld(PAIRS);
    JsonNode host = join(pattern, "{new: true}");
    JsonNode friend = join(pattern, "");
    Wire former = connect(friend);

    assertThat(world(friend)).isNotEqualTo(world(host));
    assertThat(world(rejoin(pattern, friend, codeOf(host)))).isEqualTo(world(host));
    assertThat(former.closed().code()).isEqualTo(4005);
    assertThat(players(pattern)).containsExactlyInAnyOrder(0, 2);
    assertThat(world(rejoin(pattern, host, codeOf(host)))).isEqualTo(world(host));
    nobody(pattern).post("/join", codeOf(host)).refused("conflict", "full");
    nobody(pattern).post("/join", "{code: '\\u0000'}").refused("not_found");
    nobody(admin().newWorld(PAIRS)).post("/join", codeOf(host)).refused("not_found");
    nobody(pattern).post("/join", "{code: 'x', new: true}").refused("invalid_request", "not both");
  }

  @Test
  void aSocketNeedsASeatWhichGoesWithPlayerLeft() {
    Api pattern = admin().newWorld(GUESTS + ", rooms: {maxPlayers: 1}");
    JsonNode first = join(pattern, "");
    String other = admin().mint("subject: 'bo', role: 'player', views: ['play'], worlds: ['*']");
    Wire playing = connect(first);

    assertThatThrownBy(() -> connect(world(first), other)).satisfies(Wire.refusedWith(409));
    playing.close();
    eventually(() -> assertThat(players(pattern)).containsExactly(0));
    connect(world(first), other);
    assertThat(players(pattern)).containsExactly(1);
    assertThatThrownBy(() -> connect(first)).satisfies(Wire.refusedWith(409));
    room(first).as(token(first)).post("/join", "").refused("conflict");
  }

  @Test
  void graceKeepsASeatButNotOneThatIsGivenUp() {
    Api pattern = admin().newWorld(GUESTS + ", rooms: {maxPlayers: 1}, graceSeconds: 600");
    JsonNode first = join(pattern, "");
    Wire dropped = connect(first);
    room(first).post("/subjects/" + first.get("subject").asText() + "/disconnect", "").is(204);
    dropped.closed();
    nobody(pattern).post("/join", codeOf(first)).refused("conflict", "full");

    rejoin(pattern, first, "{new: true}");
    JsonNode second = join(pattern, codeOf(first));
    connect(second);

    // A socket's first snapshot can come before the commit that counts its player.
    assertThat(room(first).read("/export").path("players")).doesNotContain(first.get("subject"));
    eventually(
        () ->
            assertThat(room(first).read("/export").path("players"))
                .containsExactly(second.get("subject")));
  }

  @Test
  void aLockHoldsFromItsCommitAndIsUndoneLikeAnyState() {
    Api pattern = admin().newWorld(GUESTS + ", rooms: {maxPlayers: 3}");
    pattern.post("/eval", "{script: 'world.lock(true)'}").is(200);
    JsonNode first = join(pattern, "");
    Api room = room(first);
    room.post("/eval", "{script: 'world.lock(true) world.close() error(1)'}")
        .refused("script_error");
    room.post("/eval?dryRun", "{script: 'world.lock(true) world.close()'}").is(200);
    room.post("/eval", "{script: 'world.lock()'}").refused("script_error", "boolean");
    assertThat(world(join(pattern, ""))).isEqualTo(world(first));

    room.post("/eval", "{script: 'world.lock(true)'}").is(200);
    nobody(pattern).post("/join", codeOf(first)).refused("conflict", "locked");
    assertThat(pattern.read("/rooms").at("/rooms/0/locked").asBoolean()).isTrue();
    assertThat(room.read("/export").get("locked").asBoolean()).isTrue();
    assertThat(world(join(pattern, ""))).isNotEqualTo(world(first));
    assertThat(world(rejoin(pattern, first, ""))).isEqualTo(world(first));
    connect(first);

    room.post("/rewind", "{to: 0}").is(200);
    assertThat(world(join(pattern, ""))).as("the fullest").isEqualTo(world(first));
  }

  @Test
  void aRoomClosesAfterItsTickAndItsLastDelta() {
    Api pattern =
        admin()
            .newWorld(
                PAIRS
                    + ", systems: [{name: 'end', on: 'move', script: 'function() world.emit(\"ended\") world.close() end'}]");
    JsonNode seat = join(pattern, "");
    Wire wire = connect(seat).send("{type: 'emit', name: 'move'}");

    wire.until(message -> message.toString().contains("ended"));
    assertThat(players(pattern)).isEmpty();
    assertThat(world(rejoin(pattern, seat, ""))).isNotEqualTo(world(seat));
    assertThat(wire.closed().code()).isEqualTo(4004);
    nobody(pattern).post("/join", codeOf(seat)).refused("not_found");
    room(seat).get("").refused("not_found");
  }

  @Test
  void closingEndsARunOfTicks() {
    Api room = room(join(admin().newWorld(PAIRS), ""));
    long tick = room.put("/clock", "{running: false}").is(200).get("tick").asLong();
    room.put("/systems/end", "{script: 'function() world.close() end'}").is(201);

    assertThat(room.post("/tick", "{count: 9}").is(200).get("tick").asLong()).isEqualTo(tick + 1);
  }

  @Test
  void nobodyIsSentToARoomWhoseClockHasFailed() {
    Api pattern = admin().newWorld(PAIRS);
    JsonNode seat = join(pattern, "");
    room(seat).put("/systems/bad", "{script: 'function() error(1) end'}").is(201);
    eventually(() -> assertThat(room(seat).read("").get("running").asBoolean()).isFalse());

    assertThat(world(join(pattern, ""))).isNotEqualTo(world(seat));
  }

  @Test
  void aBarOnAPatternCoversItsRoomsAndOneOnARoomIsSteeredAround() {
    Api pattern = admin().newWorld(PAIRS);
    JsonNode seat = join(pattern, "");
    String bar = "/bars/" + seat.get("subject").asText();
    room(seat).put(bar, "").is(204);
    pattern.as(token(seat)).post("/join", codeOf(seat)).refused("forbidden");
    JsonNode moved = rejoin(pattern, seat, "");
    Wire wire = connect(moved);

    pattern.put(bar, "").is(204);

    assertThat(wire.closed().code()).isEqualTo(4003);
    assertThatThrownBy(() -> connect(moved)).satisfies(Wire.refusedWith(403));
    pattern.as(token(moved)).post("/join", "").refused("forbidden", "barred");
  }

  @Test
  void aDisconnectOnAPatternReachesItsRoomsAlone() {
    Api pattern = admin().newWorld(PAIRS);
    JsonNode seat = join(pattern, "");
    Wire playing = connect(seat);
    Wire elsewhere = connect(rejoin(admin().newWorld(PAIRS), seat, ""));

    pattern.post("/subjects/" + seat.get("subject").asText() + "/disconnect", "").is(204);

    assertThat(playing.closed().code()).isEqualTo(4003);
    elsewhere.send("{type: 'emit', ref: 1, name: 'move'}").until(message -> message.has("ref"));
    connect(seat);
  }

  @Test
  void aPlayerCannotEnterAPatternAndSoEveryLaterRoom() {
    Api pattern = admin().newWorld(PAIRS);
    String token = admin().mint("subject: 'cy', role: 'player', views: ['play'], worlds: ['*']");

    assertThatThrownBy(() -> connect(pattern.worldName(), token)).satisfies(Wire.refusedWith(409));
    pattern.as(token).get("/stream").refused("conflict", "join");
    connect(pattern.worldName(), Rig.ADMIN_TOKEN);
    assertThat(pattern.read("/events").get("events")).isEmpty();
  }

  @Test
  void theRoomsOfADeletedPatternPlayOnButTakeNoStrangers() {
    Api pattern = admin().newWorld(PAIRS);
    JsonNode seat = join(pattern, "");
    pattern.delete("").is(204);
    connect(seat);
    pattern.post("/apply", "{" + PAIRS + "}").is(201);

    assertThat(world(join(pattern, ""))).isNotEqualTo(world(seat));
    assertThat(world(rejoin(pattern, seat, ""))).isEqualTo(world(seat));
    room(seat).delete("").is(204);
    assertThat(players(pattern)).containsExactly(1);
  }

  @Test
  void applyWithRoomsUpdatesEachRoomOrListsIt() {
    Api pattern = admin().newWorld(PAIRS);
    JsonNode willing = join(pattern, "{new: true}");
    join(pattern, codeOf(willing));
    JsonNode unwilling = join(pattern, "{new: true}");
    room(unwilling).post("/entities", "{data: {hp: 'many'}}").is(201);
    String next = "{" + GUESTS + ", rooms: {maxPlayers: 3}, components: {hp: {type: 'int'}}}";

    assertThat(pattern.post("/apply?rooms=true&dryRun", next).is(200).get("refused")).hasSize(1);
    assertThat(pattern.post("/apply", next).is(200).has("refused")).isFalse();
    room(willing).get("/components/hp").refused("not_found");
    nobody(pattern).post("/join", codeOf(willing)).refused("conflict", "full");

    Applied applied = rig.admin().world(pattern.worldName()).applyWithRooms(Api.json(next));

    assertThat(applied.roomsUpdated()).isEqualTo(1);
    assertThat(applied.refused())
        .map(room -> room.world() + " " + room.error().code())
        .containsExactly(world(unwilling) + " conflict");
    room(willing).get("/components/hp").is(200);
    room(unwilling).get("/components/hp").refused("not_found");
    assertThat(world(join(pattern, codeOf(willing)))).isEqualTo(world(willing));
    room(willing).post("/apply", next).is(200);
    nobody(room(willing)).post("/join", "").refused("unauthorized");
  }

  @Test
  void theSdkJoinsListsAndEndsAMirrorWhoseSeatIsGivenUp() {
    World pattern = rig.admin().world(admin().newWorld(PAIRS).worldName());
    try (Hatchery stranger = Hatchery.connect(rig.url())) {
      Joined first = stranger.world(pattern.name()).join();
      Joined host = stranger.world(pattern.name()).joinNewRoom();
      try (Hatchery guest = Hatchery.builder().address(rig.url()).token(first.token()).build()) {
        Mirror mirror = guest.world(first.world()).mirror(Subscription.view("play"));

        assertThat(guest.world(pattern.name()).join(host.code()).world()).isEqualTo(host.world());
        assertThatThrownBy(mirror.ended()::join).hasCauseInstanceOf(ConflictException.class);
      }
      assertThat(pattern.rooms())
          .containsExactlyInAnyOrder(
              new Room(first.world(), 0, false), new Room(host.world(), 2, false));
      assertThat(rig.admin().world(host.world()).summary().pattern()).isEqualTo(pattern.name());
    }
  }

  @Test
  void seatsCodesAndLocksOutlastARestart() {
    Api pattern = admin().newWorld(PAIRS);
    JsonNode hidden = join(pattern, "{new: true}");
    JsonNode locked = join(pattern, "");
    room(locked).post("/eval", "{script: 'world.lock(true)'}").is(200);
    JsonNode before = pattern.read("/rooms");

    rig.restart();
    pattern = admin().in(pattern.worldName());

    assertThat(pattern.read("/rooms")).isEqualTo(before);
    assertThat(world(rejoin(pattern, locked, ""))).isEqualTo(world(locked));
    assertThat(world(join(pattern, ""))).isNotIn(world(hidden), world(locked));
    assertThat(world(join(pattern, codeOf(hidden)))).isEqualTo(world(hidden));
  }

  @Test
  void aGuestsViewThatDoesNotExistIsWarnedOf() {
    String document = "{" + PLAY + ", guests: {views: ['spy', 'plya']}}";
    Api world = admin().in("misspelt");

    for (int status : List.of(201, 200)) {
      assertThat(world.post("/apply", document).is(status).get("warnings"))
          .map(JsonNode::asText)
          .containsExactly("guests: there is no view 'plya'; did you mean 'play'?");
    }
  }

  @Test
  void aNameTooLongForRoomsNeverBecomesAPatterns() {
    Api longest = admin().in("p".repeat(107));
    Api tooLong = admin().in("p".repeat(108));
    String pattern = "{" + PAIRS + "}";
    longest.post("/apply", pattern).is(201);
    assertThat(world(join(longest, ""))).hasSize(128);

    longest
        .post("/fork", "{name: '" + tooLong.worldName() + "'}")
        .refused("invalid_request", "107");
    List<String> paths = List.of("/apply", "/apply?dryRun=true");
    paths.forEach(path -> tooLong.post(path, pattern).refused("invalid_request", "107"));
    tooLong.post("/apply", "{}").is(201);
    paths.forEach(path -> tooLong.post(path, pattern).refused("invalid_request", "107"));
  }

  @Test
  void anUnusedSeatIsFreedAndThenItsIdleRoomGoes() {
    ServerConfig.Builder config =
        ServerConfig.builder().limit(Limit.SEAT_SECONDS, 1).limit(Limit.MAX_GUEST_RATE, 2);
    try (Rig brief = new Rig(config)) {
      Api pattern =
          Api.of(brief.url())
              .as(Rig.ADMIN_TOKEN)
              .newWorld(GUESTS + ", rooms: {maxPlayers: 1, idleSeconds: 0}");
      JsonNode present = join(pattern, "");
      brief.open(brief.admin().world(world(present)), "view=play", token(present)).loaded();
      Api abandoned = pattern.in(world(join(pattern, "")));

      eventually(() -> abandoned.get("").refused("not_found"));
      assertThat(pattern.read("/rooms").findValuesAsText("world")).containsExactly(world(present));
      eventually(
          () -> nobody(pattern).post("/join", "").refused("rate_limited", "--max-guest-rate"));
    }
  }

  private static Api admin() {
    return Api.of(rig.url()).as(Rig.ADMIN_TOKEN);
  }

  private static Api nobody(Api world) {
    return Api.of(world.url()).in(world.worldName());
  }

  private static JsonNode join(Api world, String body) {
    return nobody(world).post("/join", body).is(200);
  }

  private static JsonNode rejoin(Api world, JsonNode holder, String body) {
    return world.as(token(holder)).post("/join", body).is(200);
  }

  private static String world(JsonNode seat) {
    return seat.get("world").asText();
  }

  private static String token(JsonNode seat) {
    return seat.get("token").asText();
  }

  private static String codeOf(JsonNode seat) {
    return "{code: '" + seat.get("code").asText() + "'}";
  }

  private static Api room(JsonNode seat) {
    return admin().in(world(seat));
  }

  private static List<Integer> players(Api pattern) {
    return pattern.read("/rooms").findValues("players").stream().map(JsonNode::asInt).toList();
  }

  private static Wire connect(JsonNode seat) {
    return connect(world(seat), token(seat));
  }

  private static Wire connect(String world, String token) {
    return rig.open(rig.admin().world(world), "view=play", token).loaded();
  }

  private static void eventually(ThrowingRunnable assertion) {
    Awaitility.await()
        .pollInterval(Duration.ofMillis(20))
        .atMost(Duration.ofSeconds(60))
        .untilAsserted(assertion);
  }
}
