package dev.hatchery.server.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Calls a server over plain HTTP, and holds every reply, and every accepted request, against the
 * OpenAPI document. Bodies are written in relaxed JSON, with bare names and single quotes.
 */
public record Api(String url, String prefix, Map<String, String> headers) {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final ObjectMapper STRICT = new ObjectMapper();
  private static final ObjectMapper RELAXED =
      JsonMapper.builder()
          .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
          .build();
  private static final AtomicInteger WORLDS = new AtomicInteger();

  public record Answer(HttpResponse<String> response) {
    public int status() {
      return response.statusCode();
    }

    public String header(String name) {
      return response.headers().firstValue(name).orElse(null);
    }

    public JsonNode json() {
      return parse(STRICT, response.body());
    }

    /** Asserts the status, and gives the body. */
    public JsonNode is(int status) {
      assertThat(status()).as(response.body()).isEqualTo(status);
      return json();
    }

    /** Asserts a problem's code, and gives the problem. */
    public JsonNode refused(String code, String... inDetail) {
      assertThat(json().path("code").asText()).as(response.body()).isEqualTo(code);
      assertThat(header("Content-Type")).startsWith("application/problem+json");
      assertThat(json().get("status").asInt()).isEqualTo(status());
      for (String part : inDetail) {
        assertThat(json().get("detail").asText()).contains(part);
      }
      return json();
    }
  }

  public static Api of(String url) {
    return new Api(url, "", Map.of());
  }

  public static JsonNode json(String relaxed) {
    return parse(RELAXED, relaxed);
  }

  public static String encoded(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  public Api with(String header, String value) {
    Map<String, String> more = new HashMap<>(headers);
    more.put(header, value);
    return new Api(url, prefix, more);
  }

  public Api as(String token) {
    return with("Authorization", "Bearer " + token);
  }

  /** The same caller, with paths that start at a world. */
  public Api in(String world) {
    return new Api(url, "/v1/worlds/" + encoded(world), headers);
  }

  public Api root() {
    return new Api(url, "", headers);
  }

  public String worldName() {
    return prefix.substring(prefix.lastIndexOf('/') + 1);
  }

  /** Creates a world from the members of a document, under a new name. */
  public Api newWorld(String members) {
    String name = "w" + WORLDS.incrementAndGet();
    String rest = members.isBlank() ? "" : ", " + members;
    root().post("/v1/worlds", "{name: '" + name + "'" + rest + "}").is(201);
    return in(name);
  }

  public String mint(String members) {
    return root().post("/v1/tokens", "{" + members + "}").is(201).get("token").asText();
  }

  /** Asserts success, and gives the body. */
  public JsonNode read(String path) {
    return get(path).is(200);
  }

  void awaitRequestsInProgress(int count) {
    String gauge = "hatchery_http_requests_active " + count + ".0";
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> root().get("/metrics").response().body().contains(gauge));
  }

  public Answer get(String path) {
    return send("GET", path, "");
  }

  public Answer post(String path, String body) {
    return send("POST", path, body);
  }

  public Answer put(String path, String body) {
    return send("PUT", path, body);
  }

  public Answer delete(String path) {
    return send("DELETE", path, "");
  }

  public Answer send(String method, String path, String body) {
    Answer answer = raw(method, path, body.isEmpty() ? "" : json(body).toString());
    if (answer.status() < 400 && !body.isEmpty()) {
      OpenApi.find(method, answer.response().uri().getRawPath())
          .ifPresent(
              op ->
                  assertThat(OpenApi.violations(op.requestSchema(), json(body)))
                      .as(body)
                      .isEmpty());
    }
    return answer;
  }

  public Answer raw(String method, String path, String body) {
    return raw(method, path, BodyPublishers.ofString(body));
  }

  public Answer raw(String method, String path, BodyPublisher body) {
    return start(method, path, body).join();
  }

  public CompletableFuture<Answer> start(String method, String path, BodyPublisher body) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url + prefix + path))
            .timeout(Duration.ofMinutes(2))
            .method(method, body);
    headers.forEach(request::header);
    return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
        .thenApply(response -> documented(new Answer(response)));
  }

  private static Answer documented(Answer answer) {
    HttpRequest request = answer.response().request();
    assertThat(answer.status()).as(answer.response().body()).isNotEqualTo(500);
    OpenApi.find(request.method(), request.uri().getRawPath())
        .ifPresent(
            operation -> {
              String type = String.valueOf(answer.header("Content-Type")).replaceAll(";.*", "");
              JsonNode schema = operation.replySchema(answer.status(), type);
              if (!schema.isMissingNode()) {
                assertThat(OpenApi.violations(schema, answer.json())).as("%s", operation).isEmpty();
              }
            });
    return answer;
  }

  private static JsonNode parse(ObjectMapper mapper, String text) {
    try {
      return mapper.readTree(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
