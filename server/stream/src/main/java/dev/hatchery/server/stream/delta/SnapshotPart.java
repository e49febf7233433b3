package dev.hatchery.server.stream.delta;

import dev.hatchery.server.stream.wire.Payload;
import dev.hatchery.server.stream.wire.Splice;
import org.jspecify.annotations.Nullable;

/**
 * One message of a snapshot, but for its heading.
 *
 * @param entitiesSent how many entities it and the parts before it hold
 */
public record SnapshotPart(int number, int entitiesSent, boolean isLast, Payload tail) {
  private static final int BYTES = 128 << 10;

  static SnapshotPart after(@Nullable SnapshotPart previous, Sight sight, Watch.Key watch) {
    Lens lens = watch.lens();
    int number = previous == null ? 0 : previous.number + 1;
    int next = previous == null ? 0 : previous.entitiesSent;
    Splice out = new Splice(watch.encoding(), 1024);
    out.member("part", number).member("resources", lens.shown(sight.snapshot.resources()));
    // Every part repeats the resources, which must not come to more than the entities do.
    long full = out.size() + (long) Math.max(BYTES, out.size());
    out.beginArray("entities");
    while (next < sight.members.length && out.size() < full) {
      out.element(
          "entities",
          Fragments.encode(
              watch.encoding(), lens.shape().show(sight.snapshot, sight.members[next++])));
    }
    out.endArray();
    boolean isLast = next == sight.members.length;
    return new SnapshotPart(
        number, next, isLast, new Payload(out.member("last", isLast).close().toBytes()));
  }
}
