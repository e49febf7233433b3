package dev.hatchery.engine.json;

import com.fasterxml.jackson.core.JsonParser;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.model.Spawn;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** Parses a document's entities one at a time. Owned by one thread at a time. */
final class SpawnIterator implements Iterator<Spawn> {
  private final Tokens tokens;
  private final JsonInput in;
  private final @Nullable JsonParser owned;
  private @Nullable Spawn ahead;
  private boolean started;
  private boolean ended;

  private SpawnIterator(Tokens tokens, JsonInput in, @Nullable JsonParser owned) {
    this.tokens = tokens;
    this.in = in;
    this.owned = owned;
  }

  /** Opens a document that is known to be well formed and to have entities, and finds them. */
  static SpawnIterator seeking(DocumentJson.Source source, long maxHeldBytes) {
    try {
      JsonParser parser = source.open();
      Tokens tokens = new Tokens(parser, true);
      JsonInput in = new JsonInput(tokens, maxHeldBytes);
      tokens.next();
      while (!"entities".equals(in.nextMember())) {
        in.skip();
      }
      return new SpawnIterator(tokens, in, parser);
    } catch (IOException e) {
      throw JsonInput.unreadable(e);
    }
  }

  /** Takes over an input that stands at the entities, which must end the document. */
  static SpawnIterator last(Tokens tokens, JsonInput in) {
    return new SpawnIterator(tokens, in, null);
  }

  @Override
  public boolean hasNext() {
    if (ahead == null && !ended) {
      try {
        advance();
      } catch (HatcheryException e) {
        HatcheryException placed = tokens.placed(e);
        end();
        throw placed;
      }
    }
    return ahead != null;
  }

  @Override
  public Spawn next() {
    Spawn spawn = hasNext() ? ahead : null;
    if (spawn == null) {
      throw new NoSuchElementException();
    }
    ahead = null;
    return spawn;
  }

  private void advance() {
    if (!started) {
      started = true;
      in.enterArray();
    }
    in.release();
    if (in.nextItem()) {
      ahead = EntityJson.readSpawn(in);
      return;
    }
    if (owned == null) {
      if (in.nextMember() != null) {
        throw HatcheryException.invalid("'entities' must be the last member");
      }
      tokens.expectEnd();
    }
    end();
  }

  private void end() {
    ended = true;
    try {
      if (owned != null) {
        owned.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
