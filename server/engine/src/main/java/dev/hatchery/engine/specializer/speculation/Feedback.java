package dev.hatchery.engine.specializer.speculation;

import dev.hatchery.lua.Lua;
import dev.hatchery.lua.runtime.Chunk;
import dev.hatchery.lua.syntax.FunctionNode;
import java.util.Collections;
import java.util.EnumMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * What runs have shown about one script. Every world with that script shares it, so that a new one
 * compiles straight to the code that the others ended with. It decides speed alone. Thread-safe.
 */
public final class Feedback {
  /** Each wrong guess costs a run and a class, so after this many its whole kind is given up. */
  private static final int MAX_WRONG_OF_A_KIND = 6;

  /** Bounds the nodes of replaced modules that a long-lived script can keep alive. */
  private static final int MAX_NODES = 512;

  private static final Map<Chunk, Feedback> BY_SCRIPT = new WeakHashMap<>();

  private final Map<Guess, Set<Object>> wrong = new EnumMap<>(Guess.class);
  private final Set<Object> entitySites = identitySet();

  private final Set<Object> withoutLargeExpression = identitySet();

  private Feedback() {}

  public static Feedback of(Chunk script) {
    synchronized (BY_SCRIPT) {
      return BY_SCRIPT.computeIfAbsent(script, unused -> new Feedback());
    }
  }

  private static Set<Object> identitySet() {
    return Collections.newSetFromMap(new IdentityHashMap<>());
  }

  public synchronized boolean allows(Guess guess, Object node) {
    Set<Object> nodes = wrong.getOrDefault(guess, Set.of());
    return (guess != Guess.ENTITY || entitySites.contains(node))
        && nodes.size() < MAX_WRONG_OF_A_KIND
        && !nodes.contains(node);
  }

  public synchronized void wasWrong(Guess guess, Object node) {
    Set<Object> nodes = wrong.computeIfAbsent(guess, unused -> identitySet());
    if (nodes.size() < MAX_WRONG_OF_A_KIND) {
      nodes.add(node);
    }
  }

  /** Returns whether code compiled from now on will guess so. */
  public synchronized boolean sawEntity(Object node) {
    if (entitySites.size() < MAX_NODES) {
      entitySites.add(node);
    }
    return allows(Guess.ENTITY, node);
  }

  /** Whether the general tier evaluates some of it in parts, which changes what that costs. */
  public synchronized boolean hasLargeExpression(FunctionNode function) {
    boolean large = !withoutLargeExpression.contains(function) && Lua.hasLargeExpression(function);
    if (!large && withoutLargeExpression.size() < MAX_NODES) {
      withoutLargeExpression.add(function);
    }
    return large;
  }
}
