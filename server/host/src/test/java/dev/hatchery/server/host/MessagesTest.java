package dev.hatchery.server.host;

import static dev.hatchery.server.host.TestHost.ANN;
import static dev.hatchery.server.host.TestHost.assertRefused;
import static dev.hatchery.server.host.TestHost.eval;
import static dev.hatchery.server.host.TestHost.evalOf;
import static dev.hatchery.server.host.TestHost.eventually;
import static dev.hatchery.server.host.TestHost.get;
import static dev.hatchery.server.host.TestHost.summary;
import static dev.hatchery.server.host.TestHost.tick;
import static dev.hatchery.server.host.TestHost.ticksOf;
import static dev.hatchery.server.host.TestHost.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.model.Event;
import dev.hatchery.engine.model.WorldDocument;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.server.config.Limit;
import dev.hatchery.server.config.ServerLimits;
import dev.hatchery.server.config.Storage;
import dev.hatchery.server.host.messages.MessageService;
import dev.hatchery.server.host.model.JoinRequest;
import dev.hatchery.server.host.model.Moment;
import dev.hatchery.server.host.model.PrintedLine;
import dev.hatchery.server.host.model.RoomListing;
import dev.hatchery.server.host.rooms.RoomService;
import dev.hatchery.server.host.writer.Write;
import dev.hatchery.server.store.Append;
import dev.hatchery.server.store.RawSql;
import dev.hatchery.server.store.StoredWorld;
import dev.hatchery.server.store.messages.Channel;
import dev.hatchery.server.store.messages.StoredMessage;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class MessagesTest {
  private static final int OUTBOX = 20;
  private static final String SENDS_ITS_TICK =
      """
      "systems": [{"name": "tell", "script": "function() world.send('board', 'n', world.tick) end"}]""";
  private static final String ACCEPTS = "\"accepts\": [\"game\"]";
  private static final String SMALL = ACCEPTS + ", \"limits\": {\"worldBytes\": 4000}";
  private static final String PATTERN = "\"rooms\": {\"maxPlayers\": 2}";

  private TestHost test = new TestHost(Limit.MAX_OUTBOX, OUTBOX);
  private RoomService rooms;
  private MessageService messages;

  /** Nothing is delivered until a test starts {@code messages}. */
  @BeforeEach
  void prepare() {
    rooms = new RoomService(test.host);
    rooms.start();
    messages = new MessageService(test.host, rooms);
  }

  @AfterEach
  void close() {
    messages.close();
    rooms.close();
    test.close();
  }

  @Test
  void onlyWhatIsCommittedIsSentAndOnlyOnce() {
    test.create("board", "\"accepts\": [\"game\", \"copy\"]");
    HostedWorld game = test.create("game", SENDS_ITS_TICK);
    tick(game, 3);
    test.fork("game", "copy", Moment.NOW);
    test.fork("board", "other", Moment.NOW);
    get(game.dryRun(ticksOf(2)));
    get(game.read(Moment.tick(2)));
    write(game, new Write.Rewind(1));
    eval(game, "world.send('board', 'n', 4)");
    crashAndRestart();
    awaitDelivery();
    assertThat(heard("board")).isEqualTo(upTo(4));
    assertThat(heard("other")).isEmpty();

    crashAndRestart();
    awaitDelivery();
    assertThat(heard("board")).isEqualTo(upTo(4));
    assertThat(get(test.host.world("board").read()).events())
        .extracting(Event::world)
        .containsOnly("game");
    write(test.host.world("board"), new Write.Rewind(0));
    eval(test.host.world("game"), "world.send('board', 'n', 5)");
    awaitDelivery();
    assertThat(heard("board")).containsExactly(5.0);
  }

  @ParameterizedTest
  @CsvSource({
    "true, true, append, BEFORE",
    "true, true, append, AFTER",
    "false, true, append, BEFORE",
    "false, true, append, AFTER",
    "true, false, settle, BEFORE",
    "true, false, settle, AFTER"
  })
  void aDeliveryInDoubtIsNeitherLostNorRepeated(
      boolean durableSender, boolean durableReceiver, String call, FaultyStore.Timing timing) {
    test.create("board", ACCEPTS + ", \"durable\": " + durableReceiver);
    tick(test.create("game", SENDS_ITS_TICK + ", \"durable\": " + durableSender), 5);
    AtomicInteger calls = failOnce(call, timing);
    messages.start();
    eventually(() -> calls.get() > 0);
    awaitDelivery();
    tick(test.recovered("game"), 1);
    awaitDelivery();
    assertThat(heard("board")).isEqualTo(upTo(6));
  }

  @Test
  void refusalsAppearInTheSendersLog() {
    test.create("deaf", "");
    test.create("remade", ACCEPTS);
    test.create("board", SMALL + ", \"inputs\": {\"typed\": {\"fields\": {\"n\": \"int\"}}}");
    HostedWorld game = test.create("game", "");
    eval(
        game,
        """
        world.send('nobody', 'a') world.send('deaf', 'b') world.send('remade', 'c')
        world.send('board', 'd', string.rep('x', 5000)) world.send('board', 'typed', {n = 'x'})
        world.open('deaf') world.open('board') world.send('board', 'n', 1)""");
    get(test.host.delete("remade"));
    test.create("remade", ACCEPTS);
    test.create("nobody", ACCEPTS);
    awaitDelivery();

    assertThat(game.log(0))
        .map(PrintedLine::text)
        .satisfiesExactlyInAnyOrder(
            line ->
                assertThat(line)
                    .isEqualTo("world.send('nobody', 'a') was refused: there is no world 'nobody'"),
            line ->
                assertThat(line).contains("'b'", "the 'accepts' of 'deaf' does not name 'game'"),
            line -> assertThat(line).contains("'c'", "has been deleted"),
            line -> assertThat(line).contains("'d'", "worldBytes"),
            line -> assertThat(line).contains("'typed'", "is of type"),
            line -> assertThat(line).contains("world.open('deaf')", "accepts"),
            line -> assertThat(line).contains("world.open('board')", "not a pattern"));
    assertThat(heard("board")).isEqualTo(upTo(1));
    assertThat(heard("remade")).isEmpty();
    assertThat(heard("nobody")).isEmpty();
  }

  @Test
  void aFullReceiverFillsTheOutboxWhichHoldsTheClockBack() {
    test.create("board", SMALL);
    test.create("other", ACCEPTS);
    HostedWorld first = test.create("game", SENDS_ITS_TICK);
    messages.start();
    tick(first, OUTBOX - 1);
    eval(first, "world.send('other', 'n', 1)");
    eventually(() -> heard("other").equals(upTo(1)));
    write(first, new Write.Clock(true, 1000.0));
    eventually(
        () ->
            summary(first).clockHeldBack()
                && summary(first).tick() == OUTBOX + heard("board").size());
    assertThat(summary(first).lastError().detail())
        .contains("outbox is full", "--max-outbox", "'board'");
    write(first, new Write.Clock(false, null));

    crashAndRestart();
    HostedWorld game = test.host.world("game");
    long ticks = summary(game).tick();
    assertRefused(
        game.submit(evalOf("world.res.x = 1 world.send('other', 'n', 2)"), ANN),
        ErrorCode.UNAVAILABLE,
        "outbox");
    assertRefused(game.submit(ticksOf(1), ANN), ErrorCode.UNAVAILABLE, "outbox");
    eval(game, "assert(world.res.x == nil)");

    messages.start();
    write(game, new Write.Clock(true, null));
    enlargeBoard();
    eventually(() -> summary(game).tick() > ticks);
    write(game, new Write.Clock(false, null));
    awaitDelivery();
    assertThat(heard("board")).isEqualTo(upTo(summary(game).tick()));
  }

  @Test
  void aFewLargeMessagesFillTheOutboxEvenAfterARestart() {
    replaceHost(new TestHost(Limit.MAX_OUTBOX_BYTES, 2500));
    test.create("board", ACCEPTS);
    test.create("game", "");
    String send = "world.send('board', 'n', string.rep('x', 1000))";
    for (int i = 0; i < 3; i++) {
      eval(test.host.world("game"), send);
    }
    assertRefused(
        test.host.world("game").submit(evalOf(send), ANN),
        ErrorCode.UNAVAILABLE,
        "--max-outbox-bytes");

    crashAndRestart();
    HostedWorld game = test.host.world("game");
    assertRefused(game.submit(evalOf(send), ANN), ErrorCode.UNAVAILABLE, "--max-outbox-bytes");

    messages.start();
    get(game.messagesOut());
    eval(game, send);
    awaitDelivery();
    assertThat(heard("board")).hasSize(4);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          content = x'00' | board
          sender = 'a' | board
          receiver = 'a' | a
          receiver_id = 12345 | board
          receiver_id = (SELECT id FROM hatchery_worlds WHERE name = 'other') | board
          refused = 2 | board
          """)
  void aDamagedMessageIsRefusedAndTheNextGoesOn(String change, String to, @TempDir Path folder) {
    Storage storage = new Storage.Folder(folder);
    replaceHost(new TestHost(storage, ServerLimits.DEFAULTS));
    test.create("board", ACCEPTS);
    test.create("other", ACCEPTS);
    HostedWorld game = test.create("game", SENDS_ITS_TICK);
    tick(game, 3);
    StoredMessage second =
        test.store().messages(test.store().backlogs().get(0).channel(), false).get(1);
    String damage = "UPDATE hatchery_messages SET " + change + " WHERE ordinal = ?";
    assertThat(RawSql.update(storage, damage, second.number())).isEqualTo(1);

    awaitDelivery();

    assertThat(heard("board")).containsExactly(1.0, 3.0);
    assertThat(heard("other")).isEmpty();
    assertThat(game.log(0))
        .map(PrintedLine::text)
        .containsExactly("a message to '" + to + "' was refused: it was damaged in the store");
    assertThat(get(game.messagesOut())).isTrue();
  }

  @Test
  void aMessageThatCannotBeReadIsRefusedAndTheNextGoesOn() {
    test.create("board", ACCEPTS);
    HostedWorld game = test.create("game", SENDS_ITS_TICK);
    StoredWorld head = test.store().find("game").orElseThrow();
    StoredMessage unreadable =
        new StoredMessage(
            new Channel(head.id(), Channel.UNKNOWN), 0, "game", "board", new byte[] {1}, "");
    test.store()
        .append(
            List.of(
                new Append(
                    head.lease(),
                    head.seq(),
                    head.status(),
                    List.of(),
                    List.of(),
                    List.of(unreadable),
                    List.of())));
    tick(game, 1);

    awaitDelivery();

    assertThat(heard("board")).isEqualTo(upTo(1));
    assertThat(game.log(0))
        .map(PrintedLine::text)
        .containsExactly("a message to 'board' was refused: it was damaged in the store");
  }

  @Test
  void aMessageToADamagedWorldInTheOtherStoreHoldsUpNoOther(@TempDir Path folder) {
    Storage storage = new Storage.Folder(folder);
    replaceHost(new TestHost(storage, ServerLimits.DEFAULTS));
    test.create("board", ACCEPTS);
    test.create("damaged", ACCEPTS);
    RawSql.update(storage, "UPDATE hatchery_worlds SET checksum = 0 WHERE name = 'damaged'");
    crashAndRestart();
    HostedWorld game = test.create("game", "\"durable\": false");
    eval(game, "world.send('damaged', 'n', 1) world.send('board', 'n', 1)");

    awaitDelivery();

    assertThat(heard("board")).isEqualTo(upTo(1));
    assertThat(game.log(0))
        .singleElement()
        .extracting(PrintedLine::text)
        .asString()
        .startsWith("world.send('damaged', 'n') was refused");
  }

  @Test
  void aRoomPastTheLimitIsRefusedBeforeAnyOfItIsStored() {
    replaceHost(new TestHost(Limit.MAX_ROOMS, 1));
    test.create("match", ACCEPTS + ", " + PATTERN);
    HostedWorld game = test.create("game", "");
    AtomicInteger chunks = new AtomicInteger();
    test.faults.fail(
        call -> call.equals("putChunk") && chunks.incrementAndGet() < 0, FaultyStore.Timing.BEFORE);
    eval(game, "for i = 1, 3 do world.open('match') end");

    awaitDelivery();

    assertThat(game.log(0))
        .map(PrintedLine::text)
        .hasSize(2)
        .allMatch(line -> line.contains("--max-rooms"));
    assertThat(chunks).hasValue(1);
  }

  @Test
  void aLongRunWaitsForItsOutboxEvenIfItSendsToItself() {
    HostedWorld board = test.create("board", SENDS_ITS_TICK + ", \"accepts\": [\"board\"]");
    TestHost.define(
        board,
        TestHost.system("hear")
            .on(List.of("n"))
            .script(
                "function(ev) assert(ev.data == (world.res.n or 0) + 1) world.res.n = ev.data end"));
    messages.start();
    tick(board, 10 * OUTBOX);
    awaitDelivery();
    tick(board, 1);
    assertThat(get(board.read()).resources().get("n")).isEqualTo(10.0 * OUTBOX);
  }

  @Test
  void aDeletedSendersMessagesAreDeliveredButWaitForNoRoom() {
    test.create("board", SMALL);
    tick(test.create("game", SENDS_ITS_TICK), OUTBOX);
    get(test.host.delete("game"));
    awaitDelivery();
    List<Object> heard = heard("board");
    assertThat(heard).hasSizeBetween(1, OUTBOX - 1).isEqualTo(upTo(heard.size()));
  }

  @Test
  void aClosingRoomStaysUntilItsMessagesAreOut() {
    test.create("board", SMALL);
    String name =
        get(
            rooms.open(
                test.create("game", PATTERN).name(), "key", List.of("ann"), JsonObject.EMPTY));
    eval(test.host.world(name), "for n = 1, 15 do world.send('board', 'n', n) end world.close()");
    crashAndRestart();
    messages.start();
    eventually(() -> !heard("board").isEmpty());
    assertThat(summary(test.host.world(name)).closing()).isTrue();

    enlargeBoard();
    eventually(() -> test.store().find(name).isEmpty());
    assertThat(heard("board")).isEqualTo(upTo(15));
  }

  @ParameterizedTest
  @EnumSource
  void aRoomIsOpenedOnceWithItsSeatsAndResources(FaultyStore.Timing timing) {
    test.create("match", ACCEPTS + ", " + PATTERN);
    eval(
        test.create("game", ""),
        "world.open('match', {subjects = {'ann', 'bo'}, resources = {map = 3}})");
    AtomicInteger calls =
        failOnce(timing == FaultyStore.Timing.AFTER ? "createRoom" : "settle", timing);
    messages.start();
    eventually(() -> calls.get() > 0);
    awaitDelivery();

    HostedWorld match = test.recovered("match");
    List<RoomListing> opened = rooms.list(match);
    assertThat(opened).map(RoomListing::players).containsExactly(2);
    String room = opened.get(0).world();
    assertThat(get(test.recovered(room).read()).resources().get("map")).isEqualTo(3.0);
    assertThat(get(rooms.join(match, new JoinRequest("bo", null, false, name -> false))).world())
        .isEqualTo(room);
  }

  private void enlargeBoard() {
    WorldDocument larger =
        TestHost.document("board", ACCEPTS + ", \"limits\": {\"worldBytes\": 1000000}");
    write(
        test.host.world("board"),
        new Write.Apply(
            new Command.Apply(larger.settings(), larger.definitions(), larger.resources())));
  }

  private AtomicInteger failOnce(String call, FaultyStore.Timing timing) {
    AtomicInteger calls = new AtomicInteger();
    test.faults.fail(name -> name.equals(call) && calls.getAndIncrement() == 0, timing);
    return calls;
  }

  private void replaceHost(TestHost other) {
    close();
    test = other;
    prepare();
  }

  private void crashAndRestart() {
    messages.close();
    rooms.close();
    test.crashAndRestart();
    prepare();
  }

  private void awaitDelivery() {
    messages.start();
    eventually(
        () ->
            test.host.ready()
                && test.host.messageWorlds().stores().stream()
                    .allMatch(store -> store.backlogs().isEmpty()));
  }

  /** The data of a world's pending events. */
  private List<Object> heard(String name) {
    // Unlike a read, this waits for every commit that the store already has.
    get(test.recovered(name).systems());
    return get(test.host.world(name).read()).events().stream().map(Event::data).toList();
  }

  private static List<Object> upTo(long last) {
    return IntStream.rangeClosed(1, (int) last).<Object>mapToObj(n -> (double) n).toList();
  }
}
