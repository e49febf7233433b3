package dev.hatchery.examples;

import static java.util.Comparator.comparingDouble;

import dev.hatchery.client.Entity;
import dev.hatchery.client.Frame;
import dev.hatchery.client.Hatchery;
import dev.hatchery.client.HatcheryException;
import dev.hatchery.client.Joined;
import dev.hatchery.client.Mirror;
import dev.hatchery.client.NotFoundException;
import dev.hatchery.client.Subscription;
import dev.hatchery.client.WorldStream;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Rivals for the arena. They join as guests, and see and may do no more than a person. */
public final class ArenaBots implements AutoCloseable {
  private static final List<String> NAMES = List.of("Ada", "Bertha", "Clucky");
  private static final long PAUSE_MILLIS = 2000;

  private final ExecutorService threads = Executors.newCachedThreadPool();

  private record Move(double dx, double dy) {
    /** The input allows neither part to pass 1. */
    Move atFullSpeed() {
      double length = Math.max(0.01, Math.hypot(dx, dy));
      return new Move(dx / length, dy / length);
    }
  }

  public ArenaBots(String url) {
    NAMES.forEach(name -> threads.execute(() -> playMatches(url, name)));
  }

  public static void main(String[] args) {
    var unused =
        new ArenaBots(System.getenv().getOrDefault("HATCHERY_URL", "http://127.0.0.1:8420"));
  }

  private static void playMatches(String url, String name) {
    // With no token it is a new guest. With its last one, it stays the same guest.
    String token = null;
    try {
      while (true) {
        try (Hatchery guest = Hatchery.builder().address(url).token(token).build()) {
          Joined seat = guest.world("arena").join();
          token = seat.token();
          play(url, seat, name);
        } catch (ExecutionException e) {
          // A room is deleted when its match is over.
          String why = e.getCause() instanceof NotFoundException ? "it has closed" : e.getMessage();
          System.out.println(name + " has left its room: " + why);
        } catch (HatcheryException e) {
          System.out.println(name + " could not join: " + e.getMessage());
        }
        Thread.sleep(PAUSE_MILLIS);
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }

  private static void play(String url, Joined seat, String name)
      throws InterruptedException, ExecutionException {
    try (Hatchery player = Hatchery.builder().address(url).token(seat.token()).build();
        Mirror view = player.world(seat.world()).mirror(Subscription.view("play"))) {
      WorldStream stream = view.stream();
      // If the name is taken, it keeps the one that it was given.
      var unused = stream.call("rename", Map.of("name", name));
      // A frame comes with each tick, and a tick takes one move. One that is lost does not matter.
      view.onFrame(
          frame -> {
            var unusedMove = stream.emit("move", decide(frame).atFullSpeed());
          });
      view.ended().get();
    }
  }

  /** Heads for the nearest grain in sight, with a wobble that frees it from corners. */
  private static Move decide(Frame frame) {
    List<Entity> seen = frame.entities();
    Move way =
        seen.stream()
            .filter(thing -> thing.data().has("owner"))
            .flatMap(me -> seen.stream().filter(it -> it.has("grain")).map(to -> way(me, to)))
            .min(comparingDouble(move -> Math.hypot(move.dx(), move.dy())))
            .orElse(new Move(0, 0))
            .atFullSpeed();
    double angle = frame.tick() / 10.0;
    return new Move(way.dx() + 0.9 * Math.cos(angle), way.dy() + 0.9 * Math.sin(angle));
  }

  private static Move way(Entity from, Entity to) {
    return new Move(to.number("x") - from.number("x"), to.number("y") - from.number("y"));
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
