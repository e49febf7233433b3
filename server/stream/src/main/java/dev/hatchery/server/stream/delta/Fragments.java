package dev.hatchery.server.stream.delta;

import dev.hatchery.server.stream.wire.Encoding;
import dev.hatchery.server.host.memory.Budget;
import dev.hatchery.engine.json.EntityJson;
import dev.hatchery.engine.model.Diff;
import dev.hatchery.engine.model.Entity;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Encodes the entities of one step in one shape. Where players' areas overlap, each entity is
 * compared and encoded once, and their deltas are copied together from these. Its feed owns it.
 */
final class Fragments {
  /** Stands for a change that the shape hides. */
  static final byte[] HIDDEN = {};

  private static final int ENTRY_BYTES = 40;

  record Key(Shape shape, Encoding encoding) {}

  private final Step step;
  private final Key key;
  private final Budget.@Nullable Share share;
  private final Long2ObjectMap<byte[]> entities = new Long2ObjectOpenHashMap<>();
  private final Long2ObjectMap<byte[]> changes = new Long2ObjectOpenHashMap<>();

  /** With no {@code share} to charge, it keeps nothing. */
  Fragments(Step step, Key key, Budget.@Nullable Share share) {
    this.step = step;
    this.key = key;
    this.share = share;
  }

  static byte[] encode(Encoding encoding, Entity entity) {
    return encoding.encode(out -> EntityJson.writeEntity(out, entity));
  }

  /** The whole entity, at the step's end. */
  byte[] entity(long id) {
    byte[] known = entities.get(id);
    return known != null
        ? known
        : remember(entities, id, encode(key.encoding(), key.shape().show(step.to, id)));
  }

  /** How an entity that exists at both ends has changed, or {@link #HIDDEN}. */
  byte[] change(long id) {
    byte[] known = changes.get(id);
    if (known != null) {
      return known;
    }
    Diff.Change change =
        Diff.Change.between(key.shape().show(step.from, id), key.shape().show(step.to, id));
    return remember(
        changes,
        id,
        change == null
            ? HIDDEN
            : key.encoding().encode(out -> EntityJson.writeChange(out, change)));
  }

  private byte[] remember(Long2ObjectMap<byte[]> cache, long id, byte[] bytes) {
    if (share != null && share.tryAdd(ENTRY_BYTES + (long) bytes.length)) {
      cache.put(id, bytes);
    }
    return bytes;
  }
}
