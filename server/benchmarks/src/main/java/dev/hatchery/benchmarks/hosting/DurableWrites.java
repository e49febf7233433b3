package dev.hatchery.benchmarks.hosting;

import dev.hatchery.client.Batch;
import dev.hatchery.client.Hatchery;
import dev.hatchery.client.World;
import dev.hatchery.client.WorldStream;
import dev.hatchery.server.HatcheryServer;
import dev.hatchery.server.config.Storage;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * Pipelined writes from 64 sockets to one world, durable against in memory, in alternating rounds.
 * The clients run in this JVM and share its cores. Give a JDBC URL to measure PostgreSQL.
 */
public final class DurableWrites {
  private static final int CLIENTS = 64;
  private static final int IN_FLIGHT = 16;
  private static final int ROUNDS = 4;
  private static final Duration ROUND = Duration.ofSeconds(4);

  private DurableWrites() {}

  public static void main(String[] arguments) throws IOException {
    try (Scratch scratch = new Scratch();
        HatcheryServer memory = Scratch.serve(new Storage.InMemory());
        HatcheryServer disk = Scratch.serve(scratch.storageUnless(arguments))) {
      for (int warmUp = 0; warmUp < 2; warmUp++) {
        round(memory);
        round(disk);
      }
      double inMemory = 0;
      double durable = 0;
      for (int i = 0; i < ROUNDS; i++) {
        inMemory += round(memory) / ROUNDS;
        durable += round(disk) / ROUNDS;
      }
      System.out.printf(
          Locale.ROOT,
          "%d clients, %d writes in flight each: in memory %,.0f/s, durable %,.0f/s (%.0f%%)%n",
          CLIENTS,
          IN_FLIGHT,
          inMemory,
          durable,
          100 * durable / inMemory);
    }
  }

  /** Returns the writes acknowledged a second. */
  private static double round(HatcheryServer server) {
    try (Hatchery hatchery = Hatchery.connect(server.url())) {
      World world =
          hatchery.createWorld(
              Map.of("name", "writes", "entities", List.of(Map.of("count", CLIENTS))));
      List<WorldStream> streams = Stream.generate(world::stream).limit(CLIENTS).toList();
      AtomicLong sent = new AtomicLong();
      long start = System.nanoTime();
      List<CompletableFuture<Void>> chains = new ArrayList<>();
      for (int i = 0; i < CLIENTS * IN_FLIGHT; i++) {
        CompletableFuture<Void> ended = new CompletableFuture<>();
        keepWriting(
            streams.get(i % CLIENTS), i % CLIENTS + 1, sent, start + ROUND.toNanos(), ended);
        chains.add(ended);
      }
      chains.forEach(CompletableFuture::join);
      double seconds = (System.nanoTime() - start) / 1e9;
      if (world.summary().seq() != sent.get()) {
        throw new IllegalStateException(sent + " writes made " + world.summary());
      }
      streams.forEach(WorldStream::close);
      world.deleteWorld();
      return sent.get() / seconds;
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failure reaches the round through 'ended'.
  private static void keepWriting(
      WorldStream stream, long id, AtomicLong sent, long endNanos, CompletableFuture<Void> ended) {
    stream
        .batch(new Batch().update(id, Map.of("x", sent.incrementAndGet())))
        .whenComplete(
            (result, failure) -> {
              if (failure != null) {
                ended.completeExceptionally(failure);
              } else if (System.nanoTime() - endNanos < 0) {
                keepWriting(stream, id, sent, endNanos, ended);
              } else {
                ended.complete(null);
              }
            });
  }
}
