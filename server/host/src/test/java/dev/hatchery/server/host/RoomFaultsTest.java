package dev.hatchery.server.host;

import static dev.hatchery.server.host.TestHost.assertRefused;
import static dev.hatchery.server.host.TestHost.eventually;
import static dev.hatchery.server.host.TestHost.get;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.server.config.Limit;
import dev.hatchery.server.config.ServerLimits;
import dev.hatchery.server.config.Storage;
import dev.hatchery.server.host.model.JoinRequest;
import dev.hatchery.server.host.model.RoomAddress;
import dev.hatchery.server.host.model.RoomListing;
import dev.hatchery.server.host.rooms.RoomService;
import dev.hatchery.server.store.RawSql;
import dev.hatchery.server.store.rooms.RoomTable;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rooms when the store fails, or the server dies between two steps. */
class RoomFaultsTest {
  private static final JsonObject MAP = JsonObject.of(Map.of("map", "dunes"));

  private Storage storage;
  private TestHost test;
  private RoomService rooms;

  @BeforeEach
  void start(@TempDir Path folder) {
    storage = new Storage.Folder(folder);
    test = new TestHost(storage, ServerLimits.DEFAULTS.with(Limit.MAX_JOINS, 4));
    test.create("duel", "\"hz\": 1, \"rooms\": {\"maxPlayers\": 2}");
    rooms = new RoomService(test.host);
  }

  @AfterEach
  void stop() {
    rooms.close();
    test.close();
  }

  @ParameterizedTest
  @EnumSource
  void aRoomThatSeemedToFailIsWholeOrAbsent(FaultyStore.Timing timing) {
    test.faults.fail("createRoom"::equals, timing);
    assertRefused(join("ann"), ErrorCode.UNAVAILABLE, "store");
    crashAndRestart();

    String room = get(join("ann")).world();

    assertThat(listed()).containsExactly(new RoomListing(room, 1, false));
    assertThat(test.store().names()).containsExactly("duel", room);
    assertThat(TestHost.summary(test.host.world(room)).running()).isTrue();
  }

  @Test
  void aRoomThatHadClosedGoesAfterAKill() {
    HostedWorld room = test.host.world(get(join("ann")).world());
    TestHost.eval(room, "world.close()");
    assertRefused(
        room.submit(TestHost.evalOf("return 1"), TestHost.ANN), ErrorCode.CONFLICT, "closed");

    crashAndRestart();

    assertThat(listed()).isEmpty();
    eventually(() -> test.store().names().equals(List.of("duel")));
  }

  @Test
  void aKillFreesTheSeatsOfThoseWhoLeaveByItAndNoOthers() {
    String room = get(join("ann")).world();
    get(join("bo"));
    rooms.admit(test.host.world(room), "ann");
    test.host.world(room).setPresent("ann", true);
    assertThat(get(test.host.world(room).players())).containsExactly("ann");

    crashAndRestart();

    eventually(() -> listed().get(0).players() == 1);
    assertThat(test.store().readRooms("duel", RoomTable::seats))
        .extracting(RoomTable.Seat::subject)
        .containsExactly("bo");
  }

  @Test
  void aRoomThatIsHeldBackKeepsItsDataButNotItsPlayers() {
    String damaged = get(join("ann")).world();
    RawSql.update(
        storage,
        "UPDATE hatchery_snapshots SET checksum = 0 WHERE world = ?",
        test.host.world(damaged).incarnation());

    crashAndRestart();

    eventually(() -> listed().get(0).players() == 0);
    assertThat(get(join("ann")).world()).isNotEqualTo(damaged);
    assertThat(test.store().names()).contains(damaged);
  }

  @ParameterizedTest
  @ValueSource(strings = {"entry = 'PUBLIK'", "max_players = 0", "idle_millis = -1"})
  void aRoomWithADamagedRowSaysSoAndKeepsItsWorld(String change) {
    RoomAddress damaged = get(join("ann"));
    String closing = get(open("lobby/1", "bo"));
    TestHost.eval(test.host.world(closing), "world.close()");
    RawSql.update(
        storage, "UPDATE hatchery_rooms SET " + change + " WHERE name = ?", damaged.world());

    crashAndRestart();

    HostedWorld room = test.host.world(damaged.world());
    String error = "the room '" + damaged.world() + "' is damaged";
    assertRefused(rooms.enter(room, "ann"), ErrorCode.UNAVAILABLE, error);
    JoinRequest byCode = new JoinRequest("cy", damaged.code(), false, any -> false);
    assertRefused(rooms.join(test.host.world("duel"), byCode), ErrorCode.UNAVAILABLE, error);
    assertThat(get(join("ann")).world()).isNotEqualTo(damaged.world());
    eventually(() -> !test.store().names().contains(closing));
    assertThat(TestHost.summary(room).running()).isTrue();
    get(test.host.delete(damaged.world()));
    assertThat(listed()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"subject = 'x'", "room = 'x'", "pattern = 'x'", "stamp = 'x'"})
  void aPlayerWhoseSeatIsDamagedGetsAnother(String change) {
    String room = get(join("ann")).world();
    RawSql.update(storage, "UPDATE hatchery_seats SET " + change);

    crashAndRestart();

    assertThat(get(join("ann")).world()).isEqualTo(room);
  }

  @Test
  void aKeyOpensOneRoomForItsSubjectsAloneEvenOnceThatHasGone() {
    get(join("ann"));
    test.faults.fail("createRoom"::equals, FaultyStore.Timing.AFTER);
    assertRefused(open("lobby/1", "ann"), ErrorCode.UNAVAILABLE, "store");
    crashAndRestart();

    String room = get(open("lobby/1", "ann"));

    assertThat(listed()).hasSize(2).contains(new RoomListing(room, 1, false));
    assertThat(get(join("ann")).world()).isEqualTo(room);
    assertThat(get(test.host.world(room).read()).resources()).isEqualTo(MAP);
    assertThatThrownBy(() -> rooms.admit(test.host.world(room), "bo"))
        .hasMessageContaining("for other players");
    assertRefused(open("lobby/2", "a", "b", "c"), ErrorCode.CONFLICT, "maxPlayers");
    assertRefused(open("lobby/3", "a\nb"), ErrorCode.INVALID_REQUEST, "subject");

    get(test.host.delete(room));
    assertThat(get(open("lobby/1", "ann"))).isEqualTo(room);
    assertThat(test.store().names()).doesNotContain(room);
  }

  @Test
  void joinsPastTheLimitAreRefusedWhileOthersWait() {
    CompletableFuture<Boolean> storeWorks = new CompletableFuture<>();
    test.faults.fail(
        call -> call.equals("changeRooms") && !storeWorks.join(), FaultyStore.Timing.BEFORE);
    List<CompletableFuture<RoomAddress>> waiting =
        Stream.of("a", "b", "c", "d").map(this::join).toList();

    assertRefused(join("e"), ErrorCode.RATE_LIMITED, "--max-joins");

    storeWorks.complete(true);
    waiting.forEach(TestHost::get);
    assertThat(listed()).extracting(RoomListing::players).containsExactly(2, 2);
  }

  private CompletableFuture<RoomAddress> join(String subject) {
    return rooms.join(
        test.host.world("duel"), new JoinRequest(subject, null, false, room -> false));
  }

  private CompletableFuture<String> open(String key, String... subjects) {
    return rooms.open("duel", key, List.of(subjects), MAP);
  }

  private List<RoomListing> listed() {
    return rooms.list(test.host.world("duel"));
  }

  private void crashAndRestart() {
    rooms.close();
    test.crash();
    test.faults.mend();
    test.start();
    rooms = new RoomService(test.host);
    rooms.start();
  }
}
