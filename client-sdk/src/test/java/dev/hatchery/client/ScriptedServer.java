package dev.hatchery.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A loopback server that misbehaves to order: one step a request, the last for ever. */
final class ScriptedServer implements AutoCloseable {
  static final HttpHandler HANG_UP = HttpExchange::close;
  static final HttpHandler NEVER_ANSWER = exchange -> {};

  record Seen(String method, String target, String key, String authorization, String body) {}

  final List<Seen> seen = new CopyOnWriteArrayList<>();
  private final HttpServer server;

  ScriptedServer(HttpHandler... steps) throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 200);
    server.createContext(
        "/",
        exchange -> {
          seen.add(
              new Seen(
                  exchange.getRequestMethod(),
                  exchange.getRequestURI().toString(),
                  exchange.getRequestHeaders().getFirst("Idempotency-Key"),
                  exchange.getRequestHeaders().getFirst("Authorization"),
                  new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
          steps[Math.min(seen.size(), steps.length) - 1].handle(exchange);
        });
    server.start();
  }

  static HttpHandler ok(String json) {
    return reply(200, "application/json", json);
  }

  static HttpHandler problem(int status, String code) {
    String json =
        "{\"status\":%d,\"code\":\"%s\",\"detail\":\"no\",\"line\":3}".formatted(status, code);
    return reply(status, "application/problem+json", json);
  }

  static HttpHandler reply(int status, String type, String body) {
    return exchange -> {
      byte[] bytes = body.getBytes(UTF_8);
      exchange.getResponseHeaders().set("Content-Type", type);
      exchange.sendResponseHeaders(status, bytes.length);
      exchange.getResponseBody().write(bytes);
      exchange.close();
    };
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
