package dev.hatchery.server.membership;

import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;

/** Serves the worlds that are placed on a node. Calls must return at once. */
public interface SlotListener {
  /** The node owns more worlds than it did. */
  void gained();

  /** The node no longer owns some worlds. Another gets them once the answer completes. */
  CompletionStage<?> lost(Predicate<String> worlds);
}
