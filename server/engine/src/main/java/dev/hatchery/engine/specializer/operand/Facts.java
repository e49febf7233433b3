package dev.hatchery.engine.specializer.operand;

import dev.hatchery.engine.specializer.speculation.Uses;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/**
 * What passes have found out about one function at one place where it goes in line. Each fact
 * starts hopeful and only ever gets weaker, so passes come to an end.
 */
public final class Facts {
  /** Nodes compare by identity: equal ones may stand in several places. */
  private record Key(Object node, int index, Class<?> type) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Key key && node == key.node && index == key.index && type == key.type;
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(node) + index;
    }
  }

  /** A fact that is only yes or no. */
  public static final class Flag {
    public boolean set;
  }

  private final Map<Key, Object> facts = new HashMap<>();

  /** Whether this function, here, must be called as the general tier compiled it. */
  public boolean opaque;

  public <T> T at(Object node, int index, Class<T> type, Supplier<T> initial) {
    return type.cast(facts.computeIfAbsent(new Key(node, index, type), unused -> initial.get()));
  }

  public Uses uses(Object node) {
    return at(node, 0, Uses.class, Uses::new);
  }

  public Allocation allocation(Object node) {
    return at(node, 0, Allocation.class, Allocation::new);
  }

  public Join.Type joinType(Object node, int index) {
    return at(node, index, Join.Type.class, Join.Type::new);
  }

  public Flag flag(Object node) {
    return at(node, 0, Flag.class, Flag::new);
  }

  /** The facts of one function that the call at a node puts in line. */
  public Facts callee(Object node, Object function) {
    return at(node, 0, Facts.class, Facts::new).at(function, 0, Facts.class, Facts::new);
  }
}
