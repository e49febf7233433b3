package dev.hatchery.engine.specializer.speculation;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Counts the points compiled so far at which a stored array or object may change. Where a name's
 * count is what it was at a read, nothing under that name can have changed since. Every other
 * change to the world or a script's state must be noted too, since a rejection before any needs no
 * undo.
 */
public final class Writes {
  /** What one loop may write. It lasts from pass to pass. */
  public static final class InLoop {
    private final Set<String> names = new HashSet<>();
    private boolean anything;
  }

  private static final String NO_NAME = "";

  /** Besides {@code math}, the library functions that change nothing where they are in line. */
  private static final Set<String> READERS =
      Set.of(
          "assert",
          "pcall",
          "select",
          "type",
          "grid.get",
          "world.count",
          "world.exists",
          "world.find",
          "world.first",
          "world.get",
          "world.has",
          "world.near",
          "world.offset",
          "world.pick",
          "world.reject");

  private final Map<String, Integer> byName = new HashMap<>();
  private int anywhere;

  public int count(String name) {
    return anywhere + byName.getOrDefault(name, 0);
  }

  /** Notes a write at or under a field or resource of that name. */
  public void under(String name) {
    byName.merge(name, 1, Integer::sum);
  }

  public void anywhere() {
    anywhere++;
  }

  /** Notes any other change that undoing a call would put back. */
  public void other() {
    under(NO_NAME);
  }

  /** Notes a call of a library function. */
  public void called(String function) {
    if (!READERS.contains(function) && !function.startsWith("math.")) {
      other();
    }
  }

  /** Whether a call that gets to this point has certainly changed nothing. */
  public boolean areNone() {
    return anywhere == 0 && byName.isEmpty();
  }

  /** Compiles a loop, whose writes come before its next round. Says whether any was news. */
  public boolean loop(InLoop known, Runnable rounds) {
    anywhere += known.anything ? 1 : 0;
    known.names.forEach(this::under);
    int anywhereBefore = anywhere;
    Map<String, Integer> before = new HashMap<>(byName);
    rounds.run();
    boolean news = anywhere != anywhereBefore && !known.anything;
    known.anything |= news;
    for (Map.Entry<String, Integer> entry : byName.entrySet()) {
      news |=
          !entry.getValue().equals(before.get(entry.getKey())) && known.names.add(entry.getKey());
    }
    return news;
  }
}
