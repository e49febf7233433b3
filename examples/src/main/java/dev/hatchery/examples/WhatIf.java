package dev.hatchery.examples;

import dev.hatchery.client.Fork;
import dev.hatchery.client.Hatchery;
import dev.hatchery.client.Ticks;
import dev.hatchery.client.World;
import java.util.List;
import java.util.Map;

/** Lets an epidemic run its course, then forks its past to ask what a lockdown would have done. */
public final class WhatIf {
  private static final int MAX_DAYS = 500;
  private static final Map<String, Double> LOCKDOWN = Map.of("mobility", 0.3);

  /** How an epidemic went. */
  public record Outcome(String scenario, int peakInfected, long everInfected, long lastDay) {}

  private WhatIf() {}

  public static void main(String[] args) {
    String url = System.getenv().getOrDefault("HATCHERY_URL", "http://127.0.0.1:8420");
    String token = System.getenv().getOrDefault("HATCHERY_TOKEN", "");
    try (Hatchery hatchery = Hatchery.builder().address(url).token(token).build()) {
      System.out.printf("%-20s %6s %14s %9s%n", "", "peak", "ever infected", "last day");
      for (Outcome o : compare(hatchery.world("epidemic"))) {
        System.out.printf(
            "%-20s %6d %14d %9d%n", o.scenario(), o.peakInfected(), o.everInfected(), o.lastDay());
      }
    }
  }

  /** Leaves {@code epidemic} as it is. Forks share its past to the bit, random numbers included. */
  public static List<Outcome> compare(World epidemic) {
    World open = epidemic.fork("epidemic-open");
    try {
      return List.of(finish("nothing is done", open), lockdown(open, 40), lockdown(open, 15));
    } finally {
      open.deleteWorld();
    }
  }

  private static Outcome lockdown(World open, int day) {
    World fork = open.fork(Fork.named("epidemic-lockdown").at(day).resources(LOCKDOWN));
    try {
      return finish("lockdown on day " + day, fork);
    } finally {
      fork.deleteWorld();
    }
  }

  /** The world stops itself when nobody is infected. */
  private static Outcome finish(String scenario, World world) {
    var run = world.tick(Ticks.count(MAX_DAYS).collect("census"));
    int peak =
        run.rows().stream().mapToInt(row -> row.at("/census/infected").asInt()).max().orElse(0);
    return new Outcome(scenario, peak, world.count("!susceptible"), run.tick());
  }
}
