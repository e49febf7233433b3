package dev.hatchery.client;

import java.util.Collections;
import java.util.Iterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** A listing that fetches a page only when the one before has been read. Its reader owns it. */
final class Pages extends Spliterators.AbstractSpliterator<Entity> {
  private final LongFunction<Page> fetchAfter;
  private Iterator<Entity> current = Collections.emptyIterator();
  private @Nullable Long next = 0L;

  Pages(LongFunction<Page> fetchAfter) {
    super(Long.MAX_VALUE, ORDERED | NONNULL);
    this.fetchAfter = fetchAfter;
  }

  @Override
  public boolean tryAdvance(Consumer<? super Entity> action) {
    while (!current.hasNext()) {
      if (next == null) {
        return false;
      }
      Page page = fetchAfter.apply(next);
      current = page.entities().iterator();
      next = page.next();
    }
    action.accept(current.next());
    return true;
  }
}
