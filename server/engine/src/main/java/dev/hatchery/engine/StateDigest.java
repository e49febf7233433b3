package dev.hatchery.engine;

import dev.hatchery.engine.grid.GridCells;
import dev.hatchery.engine.grid.Grids;
import dev.hatchery.engine.model.Entity;
import dev.hatchery.engine.model.Event;
import dev.hatchery.engine.model.Progress;
import dev.hatchery.engine.value.JsonArray;
import dev.hatchery.engine.value.JsonObject;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * SHA-256 over a world's state. It takes numbers by their bits and text by its UTF-16 units, each
 * after a type and a length. Stored hashes are checked on replay, so this encoding must never
 * change.
 */
final class StateDigest {
  private final MessageDigest digest = DigestUtils.getSha256Digest();
  private final ByteBuffer buffer = ByteBuffer.allocate(8192);

  private StateDigest() {}

  static String of(Snapshot snapshot) {
    StateDigest state = new StateDigest();
    state.whole(snapshot.tick());
    state.whole(snapshot.entityCount());
    snapshot.entities().forEach(state::entity);
    state.value(snapshot.resources());
    snapshot.events().forEach(state::event);
    Grids grids = snapshot.properties().grids();
    grids.names().forEach(name -> state.grid(name, grids.at(grids.find(name))));
    snapshot.observed().forEach(state::observed);
    snapshot.properties().recentTicks().export().forEach(state::past);
    if (snapshot.properties().locked()) {
      state.header('L', 0);
    }
    state.digest.update(state.buffer.flip());
    return HexFormat.of().formatHex(state.digest.digest());
  }

  private void entity(Entity entity) {
    whole(entity.id());
    list(entity.tags().names());
    value(entity.data());
    list(entity.groups().labels());
  }

  private void event(Event event) {
    whole(event.id());
    whole(event.tick());
    value(event.name());
    value(event.data());
    value(event.sender());
    value(event.to() == null ? null : JsonArray.of(event.to()));
    value(event.about() == null ? null : event.about().doubleValue());
    if (event.call()) {
      header('c', 0);
    }
    if (event.world() != null) {
      header('f', 0);
      value(event.world());
    }
  }

  private void observed(String system, Progress.Observed observed) {
    header('w', observed.unmatched().size());
    value(system);
    observed.unmatched().forEach(this::whole);
    for (List<Entity> entities : List.of(observed.matched(), observed.deleted())) {
      whole(entities.size());
      entities.forEach(this::entity);
    }
  }

  private void past(Progress.Past past) {
    header('p', past.ids().size());
    past.ids().forEach(this::whole);
    past.fields()
        .forEach(
            (name, values) -> {
              value(name);
              values.forEach(one -> value(JsonObject.NULL.equals(one) ? null : one));
            });
  }

  private void grid(String name, GridCells grid) {
    header('g', grid.width());
    whole(grid.height());
    value(name);
    value(grid.shape().type().word());
    digest.update(buffer.flip());
    buffer.clear();
    for (int number = 0; number < grid.chunkCount(); number++) {
      digest.update(grid.chunk(number), 0, grid.bytesInChunk(number));
    }
  }

  private void value(@Nullable Object value) {
    if (value instanceof Double number) {
      room(9).put((byte) 'n').putDouble(number);
    } else if (value instanceof String text) {
      header('s', text.length());
      for (int i = 0; i < text.length(); i++) {
        room(2).putChar(text.charAt(i));
      }
    } else if (value instanceof JsonObject object) {
      header('o', object.size());
      object.forEach(
          (key, member) -> {
            value(key);
            value(member);
          });
    } else if (value instanceof JsonArray array) {
      list(array.items());
    } else {
      room(1).put((byte) (value == null ? '0' : value.equals(true) ? 't' : 'f'));
    }
  }

  private void list(List<? extends @Nullable Object> items) {
    header('a', items.size());
    items.forEach(this::value);
  }

  private void header(char type, int length) {
    room(5).put((byte) type).putInt(length);
  }

  private void whole(long number) {
    room(8).putLong(number);
  }

  private ByteBuffer room(int bytes) {
    if (buffer.remaining() < bytes) {
      digest.update(buffer.flip());
      buffer.clear();
    }
    return buffer;
  }
}
