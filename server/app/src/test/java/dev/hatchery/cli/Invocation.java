package dev.hatchery.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.hatchery.client.Hatchery;
import dev.hatchery.client.Kind;
import dev.hatchery.client.World;
import dev.hatchery.server.HatcheryServer;
import dev.hatchery.server.config.ServerConfig;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One run of the command, on a thread of its own. */
final class Invocation implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();
  private final FutureTask<Integer> exit;

  Invocation(Object... arguments) {
    String[] words = Stream.of(arguments).map(Object::toString).toArray(String[]::new);
    exit =
        new FutureTask<>(
            () ->
                Main.commandLine()
                    .setOut(new PrintWriter(out))
                    .setErr(new PrintWriter(err))
                    .execute(words));
    new Thread(exit, "command").start();
  }

  /** Waits for its end, which must be with this code. */
  Invocation exits(int code) {
    await().atMost(PATIENCE).pollInterval(Duration.ofMillis(5)).until(exit::isDone);
    assertThat(exit).succeedsWithin(PATIENCE).as(err.toString()).isEqualTo(code);
    return this;
  }

  /** Waits until either stream holds the text. */
  void prints(String text) {
    await().atMost(PATIENCE).untilAsserted(() -> assertThat(out + "\n" + err).contains(text));
  }

  List<String> lines() {
    return out.toString().lines().toList();
  }

  JsonNode json() {
    return parse(out.toString());
  }

  String errors() {
    return err.toString();
  }

  static JsonNode parse(String json) {
    try {
      return new ObjectMapper().readTree(json);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    exit.cancel(true);
  }
}
