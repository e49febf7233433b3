package dev.hatchery.benchmarks.rest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.hatchery.client.Hatchery;
import dev.hatchery.server.HatcheryServer;
import dev.hatchery.server.config.ServerConfig;
import io.javalin.Javalin;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Reading one entity of 100,000 by REST, with a token, beside a bare Javalin route that gives the
 * same JSON. The two take turns in one process, and every reply is checked. Takes about a minute.
 */
public final class ReadRate {
  private static final int ENTITIES = 100_000;
  private static final int CONNECTIONS = 16;
  private static final int WARM_UP_ROUNDS = 6;
  private static final int ROUNDS = 9;
  private static final Duration TURN = Duration.ofSeconds(2);
  private static final String TOKEN = "benchmark";
  private static final String PATH = "/v1/worlds/arena/entities/";

  record Body(int x, double y) {}

  record Reply(long id, List<String> tags, Body data) {}

  private ReadRate() {}

  public static void main(String[] args) throws InterruptedException, ExecutionException {
    Body body = new Body(64, 90.5);
    List<String> tags = List.of("mov", "red");
    Javalin bare =
        Javalin.create(
                config ->
                    config.routes.get(
                        PATH + "{id}",
                        ctx ->
                            ctx.json(new Reply(Long.parseLong(ctx.pathParam("id")), tags, body))))
            .start("127.0.0.1", 0);
    ExecutorService clients = Executors.newFixedThreadPool(CONNECTIONS);
    try (HatcheryServer server =
            HatcheryServer.start(ServerConfig.builder().adminToken(TOKEN).build());
        Hatchery hatchery = Hatchery.builder().address(server.url()).token(TOKEN).build()) {
      hatchery.createWorld(
          Map.of(
              "name",
              "arena",
              "entities",
              List.of(Map.of("tags", tags, "data", body, "count", ENTITIES))));
      double[] ratios = new double[ROUNDS];
      for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
        double bareRate = rate(clients, bare.port());
        double rate = rate(clients, server.port());
        if (round >= 0) {
          ratios[round] = rate / bareRate;
          System.out.printf(
              "bare Javalin %,8.0f/s   Hatchery %,8.0f/s   %3.0f%%%n",
              bareRate, rate, 100 * ratios[round]);
        }
      }
      Arrays.sort(ratios);
      System.out.printf("median: %.0f%% of the bare route's rate%n", 100 * ratios[ROUNDS / 2]);
    } finally {
      clients.shutdownNow();
      bare.stop();
    }
  }

  private static double rate(ExecutorService clients, int port)
      throws InterruptedException, ExecutionException {
    long start = System.nanoTime();
    Callable<Long> client = () -> readUntil(port, start + TURN.toNanos());
    long reads = 0;
    for (Future<Long> count : clients.invokeAll(Collections.nCopies(CONNECTIONS, client))) {
      reads += count.get();
    }
    return reads * 1e9 / (System.nanoTime() - start);
  }

  /** A bare socket, because a full HTTP client would cost more than either server. */
  private static long readUntil(int port, long deadlineNanos) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket.setSoTimeout(30_000);
      OutputStream out = socket.getOutputStream();
      InputStream in = socket.getInputStream();
      byte[] buffer = new byte[1024];
      long reads = 0;
      for (; System.nanoTime() < deadlineNanos; reads++) {
        int id = 1 + ThreadLocalRandom.current().nextInt(ENTITIES);
        String request =
            "GET "
                + PATH
                + id
                + " HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer "
                + TOKEN
                + "\r\n\r\n";
        out.write(request.getBytes(ISO_8859_1));
        int length = 0;
        do {
          int count = in.read(buffer, length, buffer.length - length);
          if (count <= 0) {
            throw new IOException("the reply was cut");
          }
          length += count;
        } while (buffer[length - 1] != '}');
        String reply = new String(buffer, 0, length, ISO_8859_1);
        if (!reply.endsWith(
            "{\"id\":" + id + ",\"tags\":[\"mov\",\"red\"],\"data\":{\"x\":64,\"y\":90.5}}")) {
          throw new IOException("a wrong reply: " + reply);
        }
      }
      return reads;
    }
  }
}
