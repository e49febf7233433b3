package dev.hatchery.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingDouble;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.hatchery.client.Entity;
import dev.hatchery.client.Frame;
import dev.hatchery.client.Grant;
import dev.hatchery.client.Hatchery;
import dev.hatchery.client.Mirror;
import dev.hatchery.client.Subscription;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * All the backend that the arena has: it serves the page, gives each visitor a player's token, and
 * runs a few bots. The rules are in the world, and the game's traffic goes straight to Hatchery.
 */
public final class Arena implements AutoCloseable {
  private static final List<String> BOTS = List.of("Ada", "Bertha", "Clucky", "Dot");

  private final List<Hatchery> bots = new ArrayList<>();
  private final Hatchery admin;
  private final HttpServer web;

  /** Owned by the web server's one thread. */
  private int guests;

  private record Steer(double dx, double dy) {}

  public Arena(String url, String adminToken, Path page, int port) throws IOException {
    admin = Hatchery.builder().address(url).token(adminToken).build();
    admin.world("arena").start();
    for (String name : BOTS) {
      Hatchery bot = Hatchery.builder().address(url).token(playerToken(name)).build();
      bots.add(bot);
      Mirror view = bot.world("arena").mirror(Subscription.view("play").maxHz(10));
      view.onFrame(frame -> decide(name, frame).ifPresent(way -> steer(view, way)));
    }
    web = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
    web.createContext("/", exchange -> answer(exchange, url, page));
    web.start();
  }

  public static void main(String[] args) throws IOException {
    String url = System.getenv().getOrDefault("HATCHERY_URL", "http://127.0.0.1:8420");
    String token = System.getenv().getOrDefault("HATCHERY_TOKEN", "");
    Arena arena = new Arena(url, token, Path.of("examples", "arena"), 8421);
    System.out.println("Play at " + arena.url());
  }

  public String url() {
    return "http://127.0.0.1:" + web.getAddress().getPort();
  }

  /** A bot sees no more than a person does. It heads for the nearest grain in sight. */
  private static Optional<Steer> decide(String name, Frame view) {
    List<Entity> seen = view.entities();
    return seen.stream()
        .filter(thing -> thing.has("bird") && thing.get("owner", String.class).equals(name))
        .flatMap(me -> seen.stream().filter(thing -> thing.has("grain")).map(to -> way(me, to)))
        .min(comparingDouble(way -> Math.hypot(way.dx(), way.dy())));
  }

  private static void steer(Mirror view, Steer way) {
    // If this one is lost, the next frame brings another.
    var unused = view.stream().emit("steer", way);
  }

  private static Steer way(Entity from, Entity to) {
    return new Steer(to.number("x") - from.number("x"), to.number("y") - from.number("y"));
  }

  private String playerToken(String name) {
    return admin.mintToken(Grant.player(name, "arena").views("play"));
  }

  private void answer(HttpExchange exchange, String url, Path page) throws IOException {
    try (exchange) {
      switch (exchange.getRequestURI().getPath()) {
        case "/" -> send(exchange, "text/html", Files.readString(page.resolve("index.html")));
        case "/arena.js" ->
            send(exchange, "text/javascript", Files.readString(page.resolve("arena.js")));
        case "/hatchery.js" -> {
          exchange.getResponseHeaders().set("Location", url + "/hatchery.js");
          exchange.sendResponseHeaders(302, -1);
        }
        case "/join" -> {
          String name = "Guest" + ++guests;
          String ticket =
              "{\"name\": \"%s\", \"token\": \"%s\"}".formatted(name, playerToken(name));
          send(exchange, "application/json", ticket);
        }
        default -> exchange.sendResponseHeaders(404, -1);
      }
    }
  }

  private static void send(HttpExchange exchange, String type, String body) throws IOException {
    exchange.getResponseHeaders().set("Content-Type", type + "; charset=utf-8");
    exchange.sendResponseHeaders(200, 0);
    exchange.getResponseBody().write(body.getBytes(UTF_8));
  }

  @Override
  public void close() {
    web.stop(0);
    bots.forEach(Hatchery::close);
    admin.close();
  }
}
