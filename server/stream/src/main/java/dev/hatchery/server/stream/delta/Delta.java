package dev.hatchery.server.stream.delta;

import dev.hatchery.server.stream.wire.Encoding;
import dev.hatchery.server.stream.wire.Payload;
import dev.hatchery.server.stream.wire.Splice;
import dev.hatchery.engine.model.Diff;
import dev.hatchery.engine.value.JsonObject;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Optional;

/**
 * What all the subscribers that take one step through one lens have in common: the end of their
 * message, from {@code size} on.
 *
 * @param isEmpty whether nothing that they can see has changed
 */
public record Delta(Payload tail, boolean isEmpty) {
  private static final int TYPICAL_ENTITY_BYTES = 64;

  /** The delta, unless it would be longer than {@code maxBytes}. */
  static Optional<Delta> between(Sight from, Sight to, Step step, Watch.Key watch, long maxBytes) {
    Lens lens = watch.lens();
    Encoding encoding = watch.encoding();
    long[] entered = Ids.minus(to.members, from.members);
    long[] left = Ids.minus(from.members, to.members);
    long[] touched = Ids.minus(step.changedAmong(to.members), entered);
    JsonObject resources =
        Diff.ofResources(
            lens.shown(from.snapshot.resources()), lens.shown(to.snapshot.resources()));

    Fragments.Key key = new Fragments.Key(lens.shape(), encoding);
    boolean overlapsOthers = lens.near() != null || lens.player() != null;
    Fragments fragments =
        overlapsOthers ? step.sharedFragments(key) : new Fragments(step, key, null);
    int expected = TYPICAL_ENTITY_BYTES * Math.min(1 + entered.length + touched.length, 1 << 14);
    Splice out = new Splice(encoding, expected).member("size", to.members.length);

    for (int i = 0; i < entered.length && out.size() <= maxBytes; i++) {
      out.element("entered", fragments.entity(entered[i]));
    }
    boolean anyEntered = out.endArray();
    for (int i = 0; i < touched.length && out.size() <= maxBytes; i++) {
      byte[] change = fragments.change(touched[i]);
      if (change.length > 0) {
        out.element("changed", change);
      }
    }
    boolean anyChanged = out.endArray();
    if (left.length > 0) {
      out.member("left", LongArrayList.wrap(left));
    }
    if (!resources.isEmpty()) {
      out.member("resources", resources);
    }
    boolean isEmpty = !anyEntered && !anyChanged && left.length == 0 && resources.isEmpty();
    return out.size() > maxBytes
        ? Optional.empty()
        : Optional.of(new Delta(new Payload(out.close().toBytes()), isEmpty));
  }
}
