package dev.hatchery.engine.script;

import dev.hatchery.engine.model.Limit;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.script.stored.StoredValues;
import dev.hatchery.engine.value.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The root views of one run: one for each stored value, so that aliases agree, and what stores
 * their changes. Small ones are stored and forgotten when their call ends. Large ones stay unstored
 * for the run, so that appending to one array from every call does not copy it each time.
 */
final class Views {
  private static final int SMALL_BYTES = 2048;
  private static final int MIN_UNSTORED_BYTES = 1 << 20;
  private static final int MOVE_NAMES = 64;

  /** Deeper levels share the count of the last. */
  private static final int MOVE_LEVELS = 4;

  /**
   * By {@link #moveIndex}: goes up whenever an array or an object at that level or above in a field
   * or resource of that name is stored, replaced, removed or given another index in an array,
   * whether or not it has a view. While it stands still, a path of names and indexes leads to the
   * same table.
   */
  final int[] moves = new int[MOVE_LEVELS * MOVE_NAMES];

  private final RunContext context;
  private final RootIndex index = new RootIndex();
  private final Map<String, RootView> resources = new HashMap<>();

  /** Entities' roots in order of creation. */
  private final List<RootView> roots = new ArrayList<>();

  /** Holds every dirty root, and perhaps some that no longer are. */
  private final List<RootView> dirty = new ArrayList<>();

  private long unstoredBytes;
  private long editedBytes;
  private int entityRoots;

  Views(RunContext context) {
    this.context = context;
  }

  /** The field's or resource's own value is at level 0, and its entries at level 1. */
  static int moveIndex(String field, int level) {
    return (field.hashCode() & (MOVE_NAMES - 1)) * MOVE_LEVELS + Math.min(level, MOVE_LEVELS - 1);
  }

  void moved(String field) {
    moved(field, 0);
  }

  void moved(String field, int level) {
    for (int i = moveIndex(field, level), last = moveIndex(field, MOVE_LEVELS); i <= last; i++) {
      moves[i]++;
    }
  }

  /**
   * All the bytes that changes inside values have added, whether stored, unstored or undone, and
   * all that they have freed. A tier that stores an addition sooner, or a removal later, has a
   * larger world meanwhile.
   */
  long editedBytes() {
    return editedBytes;
  }

  /** Counts bytes that specialized code adds or frees where the general tier would use a view. */
  void countEdited(long bytes) {
    editedBytes += bytes;
  }

  @Nullable RootView find(int row, String field) {
    if (row == RootView.RESOURCE) {
      return resources.get(field);
    }
    return entityRoots == 0 ? null : index.find(row, field);
  }

  /** The view of a field or resource that holds an array or an object. */
  RootView open(int row, String field) {
    RootView known = find(row, field);
    if (known != null) {
      return known;
    }
    context.values.lua.allocate(WorldCosts.ROOT_VIEW_BYTES);
    RootView root = new RootView(context, row, field);
    attach(root);
    if (row != RootView.RESOURCE) {
      roots.add(root);
    }
    if (context.values.undoable()) {
      context.values.onUndo(() -> forget(root));
    }
    return root;
  }

  /**
   * Lets a view keep its contents and no longer stand for its field, which is about to be replaced.
   */
  void detach(@Nullable RootView root) {
    if (root == null || !root.attached) {
      return;
    }
    root.ensureLoaded();
    boolean wasDirty = root.dirty;
    forget(root);
    context.values.onUndo(
        () -> {
          attach(root);
          if (wasDirty) {
            markDirty(root);
          }
        });
  }

  private void attach(RootView root) {
    root.attached = true;
    if (root.row == RootView.RESOURCE) {
      resources.put(root.field, root);
      resourceViewChanged(root);
    } else {
      entityRoots++;
      index.add(root);
    }
  }

  private void forget(RootView root) {
    if (!root.attached) {
      return;
    }
    root.attached = false;
    root.dirty = false;
    if (root.row == RootView.RESOURCE) {
      resources.remove(root.field);
      resourceViewChanged(root);
      return;
    }
    entityRoots--;
    index.remove(root);
  }

  private void resourceViewChanged(RootView root) {
    if (context.resourceCache != null) {
      context.resourceCache.viewChanged(root.field);
    }
  }

  private void markDirty(RootView root) {
    if (root.attached && !root.dirty) {
      root.dirty = true;
      dirty.add(root);
    }
  }

  void changed(RootView root, long bytes) {
    markDirty(root);
    editedBytes += bytes;
    // Only storing checks the world's size, so views must not run far ahead of it.
    unstoredBytes += bytes;
    if (bytes > 0
        && unstoredBytes > MIN_UNSTORED_BYTES
        && unstoredBytes > context.state.bytes() / 2) {
      storeAll();
    }
  }

  void storeAll() {
    dirty.forEach(this::store);
    dirty.clear();
    long stored = unstoredBytes;
    unstoredBytes = 0;
    if (stored > 0) {
      context.values.onUndo(() -> unstoredBytes += stored);
    }
  }

  /**
   * Stores all if the world might not hold it, so that the call that overfills it is the one to
   * fail.
   */
  void storeIfNearlyFull() {
    if (unstoredBytes > 0
        && context.state.bytes() + context.state.mostGrowthBy(unstoredBytes)
            > context.limits().get(Limit.WORLD_BYTES)) {
      storeAll();
    }
  }

  /** Stores the changes to one entity, which is about to be read whole. */
  void storeRow(int row) {
    if (entityRoots != 0) {
      index.forEach(row, this::store);
    }
  }

  private void store(RootView root) {
    if (!root.dirty) {
      return;
    }
    Object contents = root.contents();
    long before = context.state.bytes();
    if (root.row == RootView.RESOURCE) {
      context.storeResource(root.field, contents);
    } else {
      context.setField(root.row, root.field, contents);
    }
    editedBytes += Math.max(0, before - context.state.bytes());
    root.dirty = false;
    if (context.values.undoable()) {
      context.values.onUndo(() -> markDirty(root));
    }
  }

  /** Marks the start of a call, for {@link #dropSmallSince} and {@link #truncate}. */
  int mark() {
    return roots.size();
  }

  /** Stores and forgets the small views that a call opened, which nothing can still refer to. */
  void dropSmallSince(int mark) {
    int kept = mark;
    for (int i = mark; i < roots.size(); i++) {
      RootView root = roots.get(i);
      if (root.attached && root.isLoaded() && Values.bytes(root.contents()) > SMALL_BYTES) {
        roots.set(kept++, root);
      } else {
        store(root);
        forget(root);
      }
    }
    truncate(kept);
  }

  /** Lets go of the roots from a mark on, which are forgotten. */
  void truncate(int mark) {
    while (roots.size() > mark) {
      roots.remove(roots.size() - 1);
    }
    while (!dirty.isEmpty() && !dirty.get(dirty.size() - 1).dirty) {
      dirty.remove(dirty.size() - 1);
    }
  }

  /** Has every entity's view read the store again. Their changes must be stored. */
  void reloadAll() {
    // Views inside the roots are cut loose.
    for (int i = 0; i < moves.length; i++) {
      moves[i]++;
    }
    boolean undoable = context.values.undoable() && context.values.costs.undoesReloads();
    for (RootView root : roots) {
      if (root.attached) {
        if (undoable && root.isLoaded()) {
          // If this call stored what earlier ones changed, an undo leaves that only in the view.
          context.values.onUndo(root.undoOfUnload());
        }
        root.unload();
      }
    }
  }

  /** Stores all, and loads every root, so that it keeps its contents if its field goes. */
  void suspend() {
    storeAll();
    attached().forEach(RootView::ensureLoaded);
  }

  /** After other commands have run: each root follows its field, unless that holds no table now. */
  void resume() {
    for (RootView root : attached()) {
      Object now =
          root.row == RootView.RESOURCE
              ? context.resource(root.field)
              : context.store.peek(root.row, root.field);
      if (StoredValues.peeksContainer(now)) {
        root.follow(root.load());
      } else {
        forget(root);
      }
    }
    roots.removeIf(root -> !root.attached);
  }

  private List<RootView> attached() {
    return Stream.concat(roots.stream(), resources.values().stream())
        .filter(root -> root.attached)
        .toList();
  }

  boolean areNone() {
    return entityRoots == 0 && resources.isEmpty();
  }

  /** Whether any entity's field has a view, which a kernel would leave stale. */
  boolean coverEntities() {
    return entityRoots != 0;
  }
}
