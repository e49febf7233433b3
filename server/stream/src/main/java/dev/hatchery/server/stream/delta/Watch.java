package dev.hatchery.server.stream.delta;

import dev.hatchery.server.stream.wire.Encoding;
import dev.hatchery.engine.EntityFilter;
import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.model.Filter;
import dev.hatchery.engine.model.Near;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.Arrays;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Follows what one lens shows, for all the subscribers that look through it. It works only when
 * asked, and then from its last sight, so the cost follows what has changed. Its feed owns it.
 */
public final class Watch {
  public record Key(Lens lens, Encoding encoding) {}

  public final Key key;
  private final Lens lens;
  private final Steps steps;
  private final Space space;
  private final LongConsumer charge;
  private final EntityFilter shown;
  private final @Nullable EntityFilter anchors;
  private @Nullable Sight newest;

  /** An event about a deleted entity asks for the sight before the newest. */
  private @Nullable Sight previous;

  private int users;

  /** Kept so that a runaway {@code where} runs once, not once for each subscriber. */
  private @Nullable HatcheryException failure;

  /** {@code charge} hears of each change in the memory that it holds, and may refuse it. */
  Watch(Key key, Snapshot now, Steps steps, Space space, LongConsumer charge) {
    this.charge = charge;
    this.key = key;
    this.lens = key.lens();
    this.steps = steps;
    this.space = space;
    this.shown = now.filter(lens.filter(), lens.player());
    this.anchors =
        lens.near() instanceof Near.Around around
            ? now.filter(around.filter(), lens.player())
            : null;
  }

  public Sight at(Snapshot snapshot) {
    if (failure != null) {
      throw failure;
    }
    if (newest != null && snapshot.seq() < newest.snapshot.seq()) {
      if (previous == null || previous.snapshot.seq() != snapshot.seq()) {
        previous = look(snapshot, null);
      }
      return previous;
    }
    if (newest == null || snapshot.seq() > newest.snapshot.seq()) {
      try {
        Sight next = look(snapshot, newest);
        charge.accept(bytesOf(next) - bytesOf(newest));
        previous = newest;
        newest = next;
      } catch (HatcheryException e) {
        failure = e;
        throw e;
      }
    }
    return newest;
  }

  void addUser() {
    users++;
  }

  /** Tells whether that was the last. */
  boolean removeUser() {
    if (--users == 0) {
      charge.accept(-bytesOf(newest));
    }
    return users == 0;
  }

  boolean isShared() {
    return users > 1;
  }

  private static long bytesOf(@Nullable Sight sight) {
    return sight == null ? 0 : (long) Long.BYTES * (sight.members.length + sight.anchors.length);
  }

  private Sight look(Snapshot snapshot, @Nullable Sight earlier) {
    Sight base =
        earlier != null && steps.between(earlier.snapshot, snapshot).keepsRules() ? earlier : null;
    if (base != null && steps.between(base.snapshot, snapshot).changed().length == 0) {
      return new Sight(snapshot, base.members, base.anchors);
    }
    Near near = lens.near();
    if (near == null) {
      long[] members =
          base == null
              ? shown.all(snapshot)
              : follow(base, base.members, shown, lens.filter(), snapshot);
      return new Sight(snapshot, members, Ids.NONE);
    }
    long[] centres = Ids.NONE;
    if (near instanceof Near.Following following) {
      centres = new long[] {following.entity()};
    } else if (near instanceof Near.Around around && anchors != null) {
      centres =
          base == null
              ? anchors.all(snapshot)
              : follow(base, base.anchors, anchors, around.filter(), snapshot);
    }
    long[] area =
        near instanceof Near.Point fixed
            ? space.near(
                snapshot, fixed.point().stream().mapToDouble(x -> x).toArray(), near.radius())
            : around(snapshot, centres, near.radius());
    return new Sight(snapshot, shown.among(snapshot, area), centres);
  }

  /** Brings a filter's matches up to date by asking only about entities that have changed. */
  private long[] follow(
      Sight base, long[] matches, EntityFilter compiled, Filter filter, Snapshot snapshot) {
    Step step = steps.between(base.snapshot, snapshot);
    long[] asked = lens.player() == null ? step.changed() : step.unsettled(filter);
    if (asked.length == 0) {
      return matches;
    }
    long[] matching = compiled.among(snapshot, asked);
    return Arrays.equals(matching, Ids.intersection(matches, asked))
        ? matches
        : Ids.merge(Ids.minus(matches, asked), matching);
  }

  private long[] around(Snapshot snapshot, long[] centres, double radius) {
    if (centres.length == 1) {
      double[] position = snapshot.position(centres[0]);
      return position == null ? Ids.NONE : space.near(snapshot, position, radius);
    }
    LongSet union = new LongOpenHashSet();
    for (long centre : centres) {
      Arrays.stream(around(snapshot, new long[] {centre}, radius)).forEach(union::add);
    }
    return union.longStream().sorted().toArray();
  }
}
