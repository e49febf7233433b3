package dev.hatchery.engine.script;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.value.Values;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The root views of one run: one for each stored value, so that aliases agree, and what stores
 * their changes. Small ones are stored and forgotten when their call ends. Large ones stay for the
 * run, so that appending to one array from every call does not copy it each time.
 */
final class Views {
  private static final int ROOT_BYTES = 48;
  private static final int SMALL_BYTES = 2048;
  private static final int MIN_UNSTORED_BYTES = 1 << 20;

  private final Session session;
  private final Int2ObjectOpenHashMap<RootView> byRow = new Int2ObjectOpenHashMap<>(4);
  private final Map<String, RootView> resources = new HashMap<>();

  /** Entities' roots in order of creation. */
  private final List<RootView> roots = new ArrayList<>();

  private final List<RootView> dirty = new ArrayList<>();

  /** The roots that would be stale if the current call were undone. */
  private final Set<RootView> touched = new LinkedHashSet<>();

  private boolean undoable;
  private long unstoredBytes;

  Views(Session session) {
    this.session = session;
  }

  @Nullable RootView find(int row, String field) {
    if (row == RootView.RESOURCE) {
      return resources.get(field);
    }
    RootView root = byRow.isEmpty() ? null : byRow.get(row);
    while (root != null && !root.field.equals(field)) {
      root = root.sibling;
    }
    return root;
  }

  /** The view of a field or resource that holds an array or an object. */
  RootView open(int row, String field) {
    RootView root = find(row, field);
    if (root == null) {
      session.values.lua.allocate(ROOT_BYTES);
      root = new RootView(session, row, field);
      if (row == RootView.RESOURCE) {
        resources.put(field, root);
        touch(root);
      } else {
        root.sibling = byRow.put(row, root);
        roots.add(root);
      }
    }
    return root;
  }

  /**
   * Lets a view keep its contents and no longer stand for its field, which is about to be replaced.
   */
  void detach(@Nullable RootView root) {
    if (root != null && root.attached) {
      if (!root.isLoaded()) {
        root.contents();
      }
      forget(root);
    }
  }

  private void forget(RootView root) {
    root.attached = false;
    root.dirty = false;
    if (root.row == RootView.RESOURCE) {
      resources.remove(root.field);
      return;
    }
    RootView before = byRow.get(root.row);
    if (before.equals(root)) {
      if (root.sibling == null) {
        byRow.remove(root.row);
      } else {
        byRow.put(root.row, root.sibling);
      }
      return;
    }
    while (!root.equals(before.sibling)) {
      before = requireNonNull(before.sibling);
    }
    before.sibling = root.sibling;
  }

  void changed(RootView root, long addedBytes) {
    if (!root.dirty) {
      root.dirty = true;
      dirty.add(root);
      touch(root);
    }
    // Only storing checks the world's size, so views must not run far ahead of it.
    unstoredBytes += addedBytes;
    if (unstoredBytes > MIN_UNSTORED_BYTES && unstoredBytes > session.state.bytes() / 2) {
      storeAll();
    }
  }

  private void touch(RootView root) {
    if (undoable) {
      touched.add(root);
    }
  }

  void storeAll() {
    dirty.forEach(this::store);
    dirty.clear();
    unstoredBytes = 0;
  }

  /** Stores the changes to one entity, which is about to be read whole. */
  void storeRow(int row) {
    for (RootView root = byRow.isEmpty() ? null : byRow.get(row);
        root != null;
        root = root.sibling) {
      store(root);
    }
  }

  private void store(RootView root) {
    if (root.dirty) {
      Object contents = root.contents();
      if (root.row == RootView.RESOURCE) {
        session.setResource(root.field, contents);
      } else {
        session.setField(root.row, root.field, contents);
      }
      root.dirty = false;
    }
  }

  /** Begins a call that may be undone. All changes before it are stored. */
  void beginUndoable() {
    undoable = true;
    touched.clear();
  }

  /** Marks the start of a call, for {@link #dropSmallSince}. */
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
      } else if (root.attached) {
        store(root);
        forget(root);
      }
    }
    truncate(kept);
    while (!dirty.isEmpty() && !dirty.get(dirty.size() - 1).dirty) {
      dirty.remove(dirty.size() - 1);
    }
  }

  /** After a call was rolled back: forgets its views, and has older ones read the store again. */
  void undoSince(int mark) {
    for (RootView root : roots.subList(mark, roots.size())) {
      if (root.attached) {
        forget(root);
      }
    }
    truncate(mark);
    touched.forEach(this::reload);

    dirty.clear();
  }

  void reloadAll() {
    roots.forEach(this::reload);
  }

  private void reload(RootView root) {
    if (!root.attached) {
      return;
    }
    root.dirty = false;
    Object stored =
        root.row == RootView.RESOURCE
            ? session.state.ledger().resources().get(root.field)
            : session.store.get(root.row, root.field);
    if (StoredValues.isContainer(stored)) {
      root.unload();
    } else {
      forget(root);
    }
  }

  private void truncate(int size) {
    while (roots.size() > size) {
      roots.remove(roots.size() - 1);
    }
  }

  /** Whether any entity's field has a view, which a kernel would leave stale. */
  boolean coverEntities() {
    return !byRow.isEmpty();
  }
}
