package dev.hatchery.server.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import dev.hatchery.server.config.Storage;
import dev.hatchery.server.store.messages.Backlog;
import dev.hatchery.server.store.messages.Channel;
import dev.hatchery.server.store.messages.Settlement;
import dev.hatchery.server.store.messages.StoredMessage;
import dev.hatchery.server.store.rooms.RoomName;
import dev.hatchery.server.store.rooms.RoomTable;
import dev.hatchery.server.store.rooms.StoredRoom;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every store must do. */
abstract class StoreCases {
  static final Receipt.Id KEY = new Receipt.Id("a", "ann", "k\0é");

  Storage storage;
  WorldStore store;
  private long nextId = 1;

  abstract Storage emptyStorage();

  @BeforeEach
  void open() {
    storage = emptyStorage();
    store = Stores.open(storage);
  }

  @AfterEach
  void close() {
    if (store != null) {
      store.close();
    }
  }

  @Test
  void namesAreUniqueCaseSensitiveAndSorted() {
    create("é");
    create("a");
    create("A");
    StoredWorld again = new StoredWorld("a", new Lease(99, 1), "one", 0, bytes(""));

    assertThat(store.create(again, snapshot(0, 0), receipt("no"))).isFalse();

    assertThat(store.names()).containsExactly("A", "a", "é");
    assertThat(store.worlds()).extracting(StoredWorld::name).containsExactly("A", "a", "é");
    assertThat(store.receipt(KEY)).isEmpty();
  }

  @Test
  void oneCommitFindsEachOfManyReceiversByName() {
    Lease sender = create("a");
    Channel byName = new Channel(sender.worldId(), Channel.UNKNOWN);
    List<StoredMessage> sent = new ArrayList<>();
    for (int i = 0; i < 70; i++) {
      sent.add(new StoredMessage(byName, i, "a", "b" + i, bytes("hi"), ""));
    }
    List<Lease> receivers = List.of(create("b0"), create("b31"), create("b32"), create("b69"));

    store.append(List.of(new Append(sender, 0, bytes(""), List.of(), List.of(), sent, List.of())));

    assertThat(receivers)
        .flatMap(each -> store.messages(new Channel(sender.worldId(), each.worldId()), false))
        .map(StoredMessage::number)
        .containsExactly(0L, 31L, 32L, 69L);
    assertThat(store.messages(byName, false))
        .hasSize(66)
        .allSatisfy(each -> assertThat(each.content()).isEqualTo(bytes("hi")));
  }

  @Test
  void messagesAreStoredAndSettledUnderLeasesAndOutlastTheirWorlds() {
    Lease a = create("a");
    Lease b = create("b");
    Channel toB = new Channel(a.worldId(), b.worldId());
    Channel byName = new Channel(a.worldId(), Channel.UNKNOWN);
    List<StoredMessage> sent = new ArrayList<>();
    for (long number = 0; number <= StoredMessage.PAGE_COUNT + 1; number++) {
      sent.add(
          new StoredMessage(byName, number, "a", number == 0 ? "nobody" : "b", bytes("hi"), ""));
    }
    store.append(List.of(new Append(a, 0, bytes(""), List.of(), List.of(), sent, List.of())));
    List<StoredMessage> page = store.messages(toB, false);
    assertThat(page)
        .hasSize(StoredMessage.PAGE_COUNT)
        .map(StoredMessage::number)
        .startsWith(1L, 2L)
        .isSorted();
    assertThat(page.get(0).content()).isEqualTo(bytes("hi"));

    List<Settlement> settled = List.of(page.get(0).removed(), page.get(1).refused("no\0"));
    Lease newB = store.claim("b", "two").orElseThrow().lease();
    store.append(List.of(new Append(b, 0, bytes(""), List.of(), List.of(), List.of(), settled)));
    assertThat(store.messages(toB, false).get(0).number()).isEqualTo(1);
    store.append(List.of(new Append(newB, 0, bytes(""), List.of(), List.of(), List.of(), settled)));
    assertThat(store.messages(toB, true)).map(StoredMessage::refusal).containsExactly("no\0");
    assertThat(store.backlogsOf(a.worldId()))
        .containsExactlyInAnyOrder(
            new Backlog(byName, false, "a", "nobody", true, false, 1, 2),
            new Backlog(toB, false, "a", "b", true, true, 499, 998),
            new Backlog(toB, true, "a", "b", true, true, 1, 2));
    assertThat(store.backlogsOf(b.worldId())).isEmpty();

    store.settle(List.of(page.get(1).removed(), sent.get(0).removed()));
    store.delete("a", null);
    store.delete("b", null);
    create("b");
    assertThat(store.backlogs())
        .containsExactly(new Backlog(toB, false, "a", "b", false, false, 499, 998));
  }

  @Test
  void oneCommitCarriesSeveralWorldsWithTheirReceipts() {
    Lease a = create("a");
    Lease b = create("b");

    store.append(List.of(append(a, 1, 3, receipt("first")), append(b, 1, 1)));
    store.append(List.of(append(a, 4, 4, receipt("second"))));

    assertThat(lastSeqs(a, 0)).containsExactly(3L, 4L);
    assertThat(lastSeqs(a, 2)).containsExactly(3L, 4L);
    assertThat(lastSeqs(a, 3)).containsExactly(4L);
    assertThat(store.log(b.worldId(), 0).get(0).bytes()).isEqualTo(bytes("1-1"));
    assertThat(store.find("a").orElseThrow().seq()).isEqualTo(4);
    assertThat(store.find("a").orElseThrow().status()).isEqualTo(bytes("at 4"));
    assertThat(store.receipt(KEY).orElseThrow().bytes()).isEqualTo(bytes("second"));
    assertThat(store.receipt(new Receipt.Id("a", "an", "n" + KEY.key()))).isEmpty();
  }

  @Test
  void aLongLogIsReadInPages() {
    Lease a = create("a");
    List<LogSegment> segments =
        LongStream.rangeClosed(1, 2500)
            .mapToObj(n -> new LogSegment(n, n, new byte[1500]))
            .toList();
    store.append(List.of(new Append(a, 2500, bytes(""), segments, List.of())));

    assertThat(store.log(a.worldId(), 0)).hasSizeLessThan(2500);
    assertThat(lastSeqs(a, 0)).isEqualTo(segments.stream().map(LogSegment::lastSeq).toList());
  }

  @Test
  void aClaimFencesOffEveryWriteOfTheFormerOwnerButNotItsOtherWorlds() {
    Lease former = create("a");
    Lease other = create("b");
    Lease current = store.claim("a", "two").orElseThrow().lease();

    assertThat(store.append(List.of(append(former, 1, 1, receipt("x")), append(other, 1, 1))))
        .containsExactly(former);
    assertThatThrownBy(() -> store.addSnapshot(former, snapshot(1, 1)))
        .isInstanceOf(FencedException.class);
    assertThatThrownBy(() -> store.rewind(former, snapshot(1, 0), bytes(""), null))
        .isInstanceOf(FencedException.class);
    assertThatThrownBy(() -> store.trim(former, 1)).isInstanceOf(FencedException.class);
    assertThatThrownBy(() -> store.reclaim("a", "one")).isInstanceOf(FencedException.class);

    assertThat(store.lapsed(Set.of(former, other, current))).containsExactly(former);
    assertThat(lastSeqs(current, 0)).isEmpty();
    assertThat(store.receipt(KEY)).isEmpty();
    assertThat(lastSeqs(other, 0)).containsExactly(1L);
    assertThat(store.reclaim("a", "two").orElseThrow().lease().epoch())
        .isGreaterThan(current.epoch());
    assertThat(store.claim("absent", "two")).isEmpty();
    assertThat(store.reclaim("absent", "two")).isEmpty();
  }

  @Test
  void manyLeasesAreCheckedAtOnce() {
    Set<Lease> leases = new HashSet<>();
    for (int i = 0; i < 40; i++) {
      leases.add(create("w" + i));
    }
    Lease lost = store.find("w7").orElseThrow().lease();
    store.delete("w7", null);

    assertThat(store.lapsed(leases)).containsExactly(lost);
  }

  @Test
  void aBlobOfManyChunksComesBackWhole() throws IOException {
    byte[] content = new byte[BlobOutput.CHUNK_BYTES * 2 + 17];
    new Random(1).nextBytes(content);
    BlobOutput out = new BlobOutput(store);
    out.write(content[0]);
    out.write(content, 1, content.length - 1);
    Blob blob = out.finish();

    assertThat(blob.chunks()).isEqualTo(3);
    assertThat(new BlobInput(store, blob).readAllBytes()).isEqualTo(content);
  }

  @Test
  void rewindDropsWhatFollowedAndTrimDropsWhatCameBefore() {
    Lease a = create("a");
    for (long seq = 1; seq <= 7; seq += 2) {
      store.append(List.of(append(a, seq, seq + 1)));
    }
    StoredSnapshot kept = snapshot(2, 2);
    StoredSnapshot undone = snapshot(6, 6);
    StoredSnapshot rewound = snapshot(9, 3).withFollowsHash("before");
    store.addSnapshot(a, kept);
    store.addSnapshot(a, undone);

    store.rewind(a, rewound, bytes("stopped"), receipt("rewound"));
    store.trim(a, 2);
    store.sweep(1);

    assertThat(lastSeqs(a, 0)).containsExactly(4L);
    assertThat(store.snapshots(a.worldId())).containsExactly(kept, rewound);
    assertThat(store.find("a").orElseThrow().seq()).isEqualTo(9);
    assertThat(store.receipt(KEY)).isPresent();
    assertGone(undone.blob());
    assertThat(store.chunk(kept.blob().id(), 0)).isEqualTo(bytes("state 2"));
  }

  @Test
  void deletingLeavesOnlyItsOwnReceipt() {
    Lease a = create("a");
    store.append(List.of(append(a, 1, 1, receipt("write"))));
    Blob blob = store.snapshots(a.worldId()).get(0).blob();
    Receipt deletion = new Receipt(new Receipt.Id("a", "ann", "bye"), 100, bytes(""));

    assertThat(store.delete("a", deletion)).isTrue();
    store.sweep(1);

    assertThat(store.delete("a", null)).isFalse();
    assertThat(store.names()).isEmpty();
    assertThat(lastSeqs(a, 0)).isEmpty();
    assertGone(blob);
    assertThat(store.receipt(KEY)).isEmpty();
    assertThat(store.receipt(deletion.id())).isPresent();
    assertThat(store.append(List.of(append(a, 2, 2)))).containsExactly(a);
  }

  @Test
  void sweepingTakesExpiredReceiptsAndAbandonedChunksOnly() {
    Lease a = create("a");
    store.append(List.of(append(a, 1, 1, receipt("x"))));
    BlobOutput out = new BlobOutput(store);
    out.write(new byte[BlobOutput.CHUNK_BYTES * 20], 0, BlobOutput.CHUNK_BYTES * 20);
    StoredSnapshot abandoned = new StoredSnapshot(1, 1, true, 1, "hash", 0, out.finish());
    store.probe(true);
    store.probe(false);

    store.sweep(99);
    assertThat(store.receipt(KEY)).isPresent();
    assertThat(store.chunk(abandoned.blob().id(), 19)).hasSize(BlobOutput.CHUNK_BYTES);

    store.sweep(Long.MAX_VALUE);
    assertThat(store.receipt(KEY)).isEmpty();
    assertGone(abandoned.blob());
    assertThatThrownBy(() -> store.addSnapshot(a, abandoned)).hasMessageContaining("too long");
    assertThat(store.snapshots(a.worldId()))
        .singleElement()
        .satisfies(first -> assertThat(store.chunk(first.blob().id(), 0)).isNotEmpty());
  }

  @Test
  void keepsKeyValues() {
    KeyValues values = store.keyValues();

    assertThat(values.putIfAbsent("secret", "one")).isEqualTo("one");
    assertThat(values.putIfAbsent("secret", "two")).isEqualTo("one");
    values.put("bar_/b", "1");
    values.put("bar_/b", "2");
    values.put("bar_/a", "3");
    values.put("barx/c", "4");
    values.put("bar_/d", "5");
    values.remove("bar_/d");

    assertThat(values.list("bar_/")).containsExactly(entry("bar_/a", "3"), entry("bar_/b", "2"));
  }

  @Test
  void aRoomComesAndGoesWithItsWorldAndASubjectHasOneSeat() {
    create("a");
    StoredRoom first = createRoom(1, receipt("once"), "ann", "bo");
    StoredRoom second = createRoom(2, null, "bo");
    StoredWorld third =
        new StoredWorld(RoomName.of("a", new byte[] {3}), new Lease(99, 1), "one", 0, bytes(""));

    assertThat(store.createRoom(third, snapshot(0, 0), receipt("again"), table -> {})).isFalse();
    assertThatThrownBy(
            () ->
                store.createRoom(
                    third,
                    snapshot(0, 0),
                    null,
                    table -> {
                      throw new NoSuchElementException();
                    }))
        .isInstanceOf(NoSuchElementException.class);
    assertThat(store.names()).containsExactly("a", first.name(), second.name());
    assertThat(store.readRooms("a", RoomTable::vacant))
        .extracting(RoomTable.Row::room, RoomTable.Row::players, RoomTable.Row::status)
        .containsExactlyInAnyOrder(tuple(first, 1, bytes("new")), tuple(second, 1, bytes("new")));

    store.delete(second.name(), null);
    store.delete("a", null);

    assertThat(store.readRooms("a", RoomTable::seats))
        .containsExactly(new RoomTable.Seat("ann", first.name(), 7, true));
    assertThat(store.readRooms("a", RoomTable::all))
        .extracting(RoomTable.Row::room)
        .containsExactly(first.notPublic());
  }

  @Test
  void changesToOnePatternsRoomsNeverOverlap() {
    String room = createRoom(1, null).name();
    ExecutorService threads = Executors.newFixedThreadPool(4);
    Function<RoomTable, Integer> seatTheNext =
        table -> {
          int taken = table.seatsIn(room).size();
          table.give(new RoomTable.Seat("player " + taken, room, 0, false));
          return taken;
        };

    assertThat(
            Stream.generate(
                    () ->
                        CompletableFuture.supplyAsync(
                            () -> store.changeRooms("a", seatTheNext), threads))
                .limit(24)
                .toList())
        .map(CompletableFuture::join)
        .doesNotHaveDuplicates();
    threads.shutdown();
  }

  StoredRoom createRoom(int number, Receipt receipt, String... subjects) {
    String name = RoomName.of("a", new byte[] {(byte) number});
    StoredRoom room =
        new StoredRoom(
            name, "code" + number, StoredRoom.Entry.PUBLIC, 2, 60_000, List.of(subjects));
    StoredWorld world = new StoredWorld(name, new Lease(nextId++, 1), "one", 0, bytes("new"));
    Consumer<RoomTable> entry =
        table -> {
          table.put(room);
          Stream.of(subjects)
              .forEach(subject -> table.give(new RoomTable.Seat(subject, name, 7, true)));
        };
    assertThat(store.createRoom(world, snapshot(0, 0), receipt, entry)).isTrue();
    return room;
  }

  Lease create(String name) {
    return create(store, name, nextId++);
  }

  static Lease create(WorldStore store, String name, long id) {
    Lease lease = new Lease(id, 1);
    StoredWorld world = new StoredWorld(name, lease, "one", 0, bytes("new"));
    assertThat(store.create(world, snapshot(store, 0, 0), null)).isTrue();
    return lease;
  }

  StoredSnapshot snapshot(long seq, long follows) {
    return snapshot(store, seq, follows);
  }

  private static StoredSnapshot snapshot(WorldStore store, long seq, long follows) {
    BlobOutput out = new BlobOutput(store);
    byte[] content = bytes("state " + seq);
    out.write(content, 0, content.length);
    return new StoredSnapshot(seq, follows, seq == follows, follows, "hash", 5, out.finish());
  }

  static Append append(Lease lease, long first, long last, Receipt... receipts) {
    LogSegment segment = new LogSegment(first, last, bytes(first + "-" + last));
    return new Append(lease, last, bytes("at " + last), List.of(segment), List.of(receipts));
  }

  static Receipt receipt(String reply) {
    return new Receipt(KEY, 100, bytes(reply));
  }

  static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }

  List<Long> lastSeqs(Lease lease, long after) {
    List<Long> seqs = new ArrayList<>();
    List<LogSegment> page = store.log(lease.worldId(), after);
    while (!page.isEmpty()) {
      page.forEach(segment -> seqs.add(segment.lastSeq()));
      page = store.log(lease.worldId(), seqs.get(seqs.size() - 1));
    }
    return seqs;
  }

  private void assertGone(Blob blob) {
    for (int i = 0; i < blob.chunks(); i++) {
      int index = i;
      assertThatThrownBy(() -> store.chunk(blob.id(), index)).hasMessageContaining("is missing");
    }
  }
}
