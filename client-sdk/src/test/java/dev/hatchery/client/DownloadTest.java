package dev.hatchery.client;

import static dev.hatchery.client.ScriptedServer.ok;
import static dev.hatchery.client.ScriptedServer.problem;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assumptions.assumeThat;

import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Exports to a file. */
@Timeout(120)
class DownloadTest {
  private static final HttpHandler STALL =
      exchange -> {
        exchange.sendResponseHeaders(200, 0);
        exchange.getResponseBody().write(new byte[100_000]);
        exchange.getResponseBody().flush();
      };
  private static final HttpHandler BREAK_OFF =
      exchange -> {
        STALL.handle(exchange);
        throw new IOException("the server hangs up");
      };

  private final Hatchery.Builder builder = Hatchery.builder().retryFor(Duration.ofSeconds(60));
  @TempDir private Path folder;
  @AutoClose private ScriptedServer server;
  @AutoClose private Hatchery client;

  private World world(HttpHandler... steps) throws IOException {
    server = new ScriptedServer(steps);
    client = builder.address(server.url()).build();
    return client.world("w");
  }

  @Test
  void anExportLargerThanTheHeapIsSaved() throws IOException {
    byte[] piece = new byte[1 << 20];
    long pieces = Runtime.getRuntime().maxMemory() / piece.length + 1;
    assumeThat(pieces).as("the small heap that the build gives").isLessThan(256);
    World world =
        world(
            exchange -> {
              exchange.sendResponseHeaders(200, pieces * piece.length);
              try (OutputStream body = exchange.getResponseBody()) {
                for (int i = 0; i < pieces; i++) {
                  body.write(piece);
                }
              }
            });

    world.export(folder.resolve("w.json"));

    assertThat(folder.resolve("w.json")).hasSize(pieces * piece.length);
  }

  @Test
  void aDownloadThatBreaksOffStartsAgain() throws IOException {
    World world = world(BREAK_OFF, problem(503, "unavailable"), ok("{}"), ok("{\"count\":2}"));

    world.export(folder.resolve("w.json"));

    assertThat(folder.resolve("w.json")).hasContent("{}");
    assertThat(world.count("")).isEqualTo(2);
  }

  @Test
  void aDownloadThatStallsTimesOutAndLeavesTheFileAlone() throws IOException {
    builder.retryFor(Duration.ZERO).timeout(Duration.ofMillis(300));
    World world = world(STALL);
    Path file = Files.writeString(folder.resolve("w.json"), "before");

    assertThatThrownBy(() -> world.export(file)).isInstanceOf(ConnectionException.class);

    assertThat(file).hasContent("before");
  }

  @Test
  void aFileThatCannotBeWrittenIsNotBlamedOnTheServer() throws IOException {
    World world = world(ok("{}"));

    assertThatThrownBy(() -> world.export(folder.resolve("no/such.json")))
        .isInstanceOf(UncheckedIOException.class);

    assertThat(server.seen).hasSize(1);
  }
}
