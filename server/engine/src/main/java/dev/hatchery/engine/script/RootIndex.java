package dev.hatchery.engine.script;

import static java.util.Objects.requireNonNull;

import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the attached roots of entities' fields. Most live for one call, so the newest few are only
 * chained together, and go into a hash map if more arrive.
 */
final class RootIndex {
  private static final int MAX_RECENT = 8;

  private final Int2ObjectOpenHashMap<RootView> byRow = new Int2ObjectOpenHashMap<>(4);

  /** Newest first, like each chain in the map, and all newer than those. */
  private @Nullable RootView recent;

  private int recentCount;

  @Nullable RootView find(int row, String field) {
    RootView root = find(recent, row, field);
    return root != null || byRow.isEmpty() ? root : find(byRow.get(row), row, field);
  }

  private static @Nullable RootView find(@Nullable RootView chain, int row, String field) {
    RootView root = chain;
    while (root != null && !(root.row == row && root.field.equals(field))) {
      root = root.sibling;
    }
    return root;
  }

  /** Visits a row's roots, newest first. */
  void forEach(int row, Consumer<RootView> action) {
    for (RootView root = recent; root != null; root = root.sibling) {
      if (root.row == row) {
        action.accept(root);
      }
    }
    for (RootView root = byRow.get(row); root != null; root = root.sibling) {
      action.accept(root);
    }
  }

  void add(RootView root) {
    if (recentCount == MAX_RECENT) {
      moveToMap(recent);
      recent = null;
      recentCount = 0;
    }
    root.sibling = recent;
    recent = root;
    recentCount++;
  }

  private void moveToMap(@Nullable RootView chain) {
    if (chain != null) {
      moveToMap(chain.sibling);
      chain.sibling = byRow.put(chain.row, chain);
    }
  }

  void remove(RootView root) {
    if (root.equals(find(recent, root.row, root.field))) {
      recent = without(requireNonNull(recent), root);
      recentCount--;
      return;
    }
    RootView rest = without(byRow.get(root.row), root);
    if (rest == null) {
      byRow.remove(root.row);
    } else {
      byRow.put(root.row, rest);
    }
  }

  private static @Nullable RootView without(RootView chain, RootView root) {
    if (chain.equals(root)) {
      return root.sibling;
    }
    RootView before = chain;
    while (!root.equals(before.sibling)) {
      before = requireNonNull(before.sibling);
    }
    before.sibling = root.sibling;
    return chain;
  }
}
