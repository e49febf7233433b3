package dev.hatchery.server.rest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.api.BugDetectors;
import dev.hatchery.fuzz.SmallWorld;
import dev.hatchery.server.HatcheryServer;
import dev.hatchery.server.config.Limit;
import dev.hatchery.server.config.ServerConfig;
import dev.hatchery.server.config.WorldLimits;
import dev.hatchery.server.rest.OpenApi.Operation;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Any request to a real server gets a documented answer, and none is a 5xx. An input is an
 * operation's index, its query parameters, a line break and its body.
 */
public final class RequestTarget {
  private static HatcheryServer server;
  private static Api api;
  private static boolean worldIsFresh;

  private RequestTarget() {}

  public static List<byte[]> seeds() {
    List<byte[]> seeds = new ArrayList<>();
    for (int i = 0; i < OpenApi.OPERATIONS.size(); i++) {
      Operation operation = OpenApi.OPERATIONS.get(i);
      String body = operation.path().endsWith("/apply") ? SmallWorld.JSON : operation.exampleBody();
      seeds.add(((char) i + "\n" + body).getBytes(UTF_8));
      for (String name : operation.queryParameters()) {
        String value =
            OpenApi.DOCUMENT.at("/components/parameters/" + name + "/example").asText("1");
        seeds.add(((char) i + name + "=" + value + "\n" + body).getBytes(UTF_8));
      }
    }
    return seeds;
  }

  public static void start() {
    server =
        HatcheryServer.start(
            ServerConfig.builder()
                .limit(Limit.MAX_REQUEST_TICKS, 10)
                .worldLimits(new WorldLimits(SmallWorld.LIMITS, SmallWorld.LIMITS))
                .build());
    // Jazzer reports any connection that it has not been told to expect.
    BugDetectors.allowNetworkConnections(
        (host, port) -> List.of("localhost", "127.0.0.1").contains(host) && port == server.port());
    api = Api.of(server.url());
  }

  public static void stop() {
    server.close();
  }

  public static void check(byte[] input) {
    String text = new String(input, ISO_8859_1);
    int lineEnd = text.indexOf('\n', 1);
    if (lineEnd < 0) {
      return;
    }
    Operation operation = OpenApi.OPERATIONS.get(text.charAt(0) % OpenApi.OPERATIONS.size());
    String query =
        text.substring(1, lineEnd)
            .chars()
            .mapToObj(c -> (c == '=' || c == '&') ? Character.toString(c) : "%%%02X".formatted(c))
            .collect(Collectors.joining());
    if (!worldIsFresh) {
      reset();
    }
    Api.Answer answer =
        api.raw(
            operation.method(),
            operation.examplePath() + "?" + query,
            BodyPublishers.ofString(text.substring(lineEnd + 1), ISO_8859_1));

    assertThat(answer.status()).as(answer.response().body()).isLessThan(500);
    worldIsFresh = answer.status() >= 400 || operation.method().equals("GET");
  }

  private static void reset() {
    api.read("/v1/worlds")
        .findValuesAsText("name")
        .forEach(name -> api.in(name).delete("").is(204));
    api.in("arena").raw("POST", "/apply", SmallWorld.JSON).is(201);
  }
}
