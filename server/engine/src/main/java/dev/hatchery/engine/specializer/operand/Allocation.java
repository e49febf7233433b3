package dev.hatchery.engine.specializer.operand;

import java.util.HashMap;
import java.util.Map;

/** What passes have found out about the tables or functions that one expression makes. */
public final class Allocation {
  /** Whether one is needed as an object, and so cannot be kept in locals. */
  public boolean escapes;

  /** The keys that are assigned under a branch or in a loop, and what they hold. */
  public final Map<Object, Join.Type> varying = new HashMap<>();
}
