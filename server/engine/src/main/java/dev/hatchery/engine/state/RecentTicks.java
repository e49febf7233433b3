package dev.hatchery.engine.state;

import dev.hatchery.engine.model.Progress;
import dev.hatchery.engine.model.Settings;
import dev.hatchery.engine.value.JsonObject;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What the world's {@code lookBack} keeps: a record for each of the latest ticks, oldest first. It
 * is empty only in a world that does not look back. Immutable.
 */
public final class RecentTicks {
  static final RecentTicks EMPTY = new RecentTicks(List.of(), 0);

  final long bytes;
  final long overhead;

  private final List<TickRecord> records;
  private final long newest;

  private RecentTicks(List<TickRecord> records, long newest) {
    this.records = records;
    this.newest = newest;
    bytes = records.stream().mapToLong(record -> record.bytes).sum();
    overhead = records.stream().mapToLong(record -> record.overhead).sum();
  }

  static RecentTicks of(Progress progress) {
    return new RecentTicks(progress.past().stream().map(TickRecord::of).toList(), progress.tick());
  }

  /** Follows a change of the settings. With other fields, it starts from things as they stand. */
  public static void register(WorldState state, Runnable pacer) {
    WorldProperties properties = state.properties();
    Settings.LookBack lookBack = properties.settings.lookBack();
    List<TickRecord> kept = properties.recentTicks().records;
    if (lookBack == null) {
      properties.setRecentTicks(EMPTY);
      return;
    }
    List<String> names = topLevelNames(lookBack.fields());
    if (kept.isEmpty() || !kept.stream().allMatch(record -> record.names.equals(names))) {
      kept = List.of(TickRecord.of(state.store(), names, properties.components, pacer));
    }
    keep(state, kept, lookBack);
  }

  /** Adds the tick that has just ended, if the world looks back and has room for it. */
  public static void endTick(WorldState state, Runnable pacer) {
    WorldProperties properties = state.properties();
    Settings.LookBack lookBack = properties.settings.lookBack();
    if (lookBack != null) {
      List<TickRecord> all = new ArrayList<>(properties.recentTicks().records);
      all.add(TickRecord.of(state.store(), all.get(0).names, properties.components, pacer));
      keep(state, all, lookBack);
    }
  }

  private static void keep(WorldState state, List<TickRecord> all, Settings.LookBack lookBack) {
    WorldProperties properties = state.properties();
    int count = (int) Math.min(all.size(), Math.min(lookBack.ticks(), properties.tick + 1));
    RecentTicks old = properties.recentTicks();
    RecentTicks now =
        new RecentTicks(List.copyOf(all.subList(all.size() - count, all.size())), properties.tick);
    properties.setRecentTicks(now);
    state.checkSizeIf(now.bytes > old.bytes || now.overhead > old.overhead);
  }

  /** A path keeps each field that it may reach into, since names may have dots. */
  private static List<String> topLevelNames(List<String> paths) {
    Set<String> names = new TreeSet<>();
    for (String path : paths) {
      for (int end = path.length(); end > 0; end = path.lastIndexOf('.', end - 1)) {
        names.add(path.substring(0, end));
      }
    }
    return List.copyOf(names);
  }

  public boolean isEmpty() {
    return records.isEmpty();
  }

  /** The nearest moment that is kept. */
  public double clamp(double tick) {
    double last = (double) newest;
    return Math.max(last - records.size() + 1, Math.min(last, tick));
  }

  /** An entity's fields as a tick that is kept ended, or null if it was not there. */
  public @Nullable JsonObject fieldsAt(long tick, long id) {
    return records.get(records.size() - 1 - (int) (newest - tick)).fieldsOf(id);
  }

  /** Sums up its sizes at no cost. It is 0 if nothing is kept. */
  public long checksum() {
    return bytes * 1_000_003 + records.size();
  }

  public List<Progress.Past> export() {
    return records.stream().map(TickRecord::export).toList();
  }

  /** Roughly the memory that this keeps alive beyond what the other does. */
  public long bytesNotIn(RecentTicks other) {
    Set<TickRecord> shared = new HashSet<>(other.records);
    return records.stream().filter(one -> !shared.contains(one)).mapToLong(one -> one.bytes).sum();
  }
}
