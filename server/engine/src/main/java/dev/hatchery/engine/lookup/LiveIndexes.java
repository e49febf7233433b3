package dev.hatchery.engine.lookup;

import dev.hatchery.engine.cell.ColumnKey;
import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.FieldType;
import dev.hatchery.engine.storage.EntityStore;
import dev.hatchery.engine.storage.Page;
import dev.hatchery.engine.storage.RowWatch;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The indexes of a store's fields. Each is built when it is first asked, and then reads again only
 * the rows that the store says were written, by whichever tier or undo. Owned by the writer.
 */
public final class LiveIndexes {
  /** An index goes after so many ticks without a use, unless its field holds references. */
  static final int IDLE_TICKS = 1024;

  /** Besides those of references. Each slows the writes to its field, and changes of tags. */
  private static final int MAX_FIELDS = 32;

  private static final class Watched {
    final ValueIndex index;
    final RowWatch watch;
    boolean ofReferences;
    long usedAt;

    Watched(ValueIndex index, RowWatch watch) {
      this.index = index;
      this.watch = watch;
    }
  }

  private final EntityStore store;
  private final Map<String, Watched> byRecency = new LinkedHashMap<>(4, 0.75f, true);
  private long tick;

  public LiveIndexes(EntityStore store) {
    this.store = store;
  }

  /**
   * The ascending live rows whose field is that stored number, string or boolean, or whose {@code
   * entities} component holds it.
   */
  public int[] rowsWith(String field, @Nullable ComponentDef component, Object value) {
    return current(field, component).rowsWith(store, value);
  }

  /** The ascending live rows that the test cannot be assumed to reject at its usual cost. */
  public int[] candidates(PlainEquality test, @Nullable ComponentDef component) {
    return current(test.field(), component).candidates(test.value());
  }

  /**
   * Between commands, lets go of the indexes that are no longer worth their upkeep, or their room.
   *
   * @param worldBytes the world's limit
   */
  public void trim(long now, Map<String, ComponentDef> components, long worldBytes) {
    tick = now;
    if (byRecency.isEmpty()) {
      return;
    }
    byRecency.forEach(
        (field, watched) -> watched.ofReferences = holdsReferences(components.get(field)));
    drop(
        watched ->
            watched.watch.isClosed()
                || watched.index.isWasteful()
                || watched.watch.pending() > store.end() / 2 + Page.SIZE
                || (!watched.ofReferences && now - watched.usedAt > IDLE_TICKS));
    // The latest stays whatever it takes, so that repeated look-ups of one field are always quick.
    while (uncountedBytes() > worldBytes / 2 && optional().size() > 1) {
      drop(optional().get(0)::equals);
    }
  }

  /** About the heap that those take which the world's size does not count. */
  long uncountedBytes() {
    long bytes = 0;
    for (Watched watched : byRecency.values()) {
      bytes += watched.ofReferences ? 0 : watched.index.bytes();
    }
    return bytes;
  }

  /** Those that are not of references, from the longest idle. */
  private List<Watched> optional() {
    return byRecency.values().stream().filter(watched -> !watched.ofReferences).toList();
  }

  private ValueIndex current(String field, @Nullable ComponentDef component) {
    boolean takesLists = component != null && component.type() == FieldType.ENTITIES;
    Watched watched = byRecency.get(field);
    if (watched == null || watched.watch.isClosed() || watched.index.takesLists != takesLists) {
      if (watched != null) {
        byRecency.remove(field).watch.close();
      }
      makeRoom();
      watched = build(field, takesLists);
      byRecency.put(field, watched);
    }
    watched.ofReferences = holdsReferences(component);
    watched.usedAt = tick;
    ValueIndex index = watched.index;
    watched.watch.drain(row -> index.refresh(store, row));
    return index;
  }

  private Watched build(String field, boolean takesLists) {
    ValueIndex index = new ValueIndex(field, takesLists);
    for (int page = 0; page << Page.BITS < store.end(); page++) {
      if (!store.columnsBehind(page, field).isEmpty()) {
        index.refreshPage(store, page);
      }
    }
    return new Watched(index, RowWatch.start(store, List.of(new ColumnKey(field, null))));
  }

  private void makeRoom() {
    List<Watched> optional = optional();
    if (optional.size() >= MAX_FIELDS) {
      drop(optional.get(0)::equals);
    }
  }

  private void drop(Predicate<Watched> unwanted) {
    for (var each = byRecency.values().iterator(); each.hasNext(); ) {
      Watched watched = each.next();
      if (unwanted.test(watched)) {
        watched.watch.close();
        each.remove();
      }
    }
  }

  private static boolean holdsReferences(@Nullable ComponentDef component) {
    return component != null && component.isReference();
  }
}
