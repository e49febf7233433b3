package dev.hatchery.engine.model;

import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A condition on an entity's tags, with what a loop over it may write.
 *
 * @param text as the user wrote it
 * @param readOnly the fields that a loop must not write through its entity
 * @param removed whether it asks for deleted entities in place of live ones
 */
public record Query(String text, Condition condition, Tags readOnly, boolean removed) {
  public static final Query ALL = parse("");

  /** Which sets of tags match. Queries with equal conditions share one cached selection. */
  public record Condition(Tags required, Tags excluded, List<Tags> anyOf) {
    public boolean matches(Tags tags) {
      if (!tags.containsAll(required) || tags.containsAny(excluded)) {
        return false;
      }
      for (Tags choice : anyOf) {
        if (!tags.containsAny(choice)) {
          return false;
        }
      }
      return true;
    }

    /** Every tag that it names. */
    public Tags named() {
      return anyOf.stream().reduce(required.plus(excluded), Tags::plus);
    }

    // Written out: each run looks conditions up, and a record's own are slow until the JIT is done.

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Condition that
          && required.equals(that.required)
          && excluded.equals(that.excluded)
          && anyOf.equals(that.anyOf);
    }

    @Override
    public int hashCode() {
      return 31 * (31 * required.hashCode() + excluded.hashCode()) + anyOf.hashCode();
    }
  }

  /** Parses a query of live entities. */
  public static Query parse(String text) {
    return parseForSystem(text).ofLiveEntities();
  }

  /** Parses a system's query, which alone may say {@code REMOVED}. */
  public static Query parseForSystem(String text) {
    return new QueryParser(text).parse();
  }

  Query ofLiveEntities() {
    if (removed) {
      throw new HatcheryException(
          ErrorCode.INVALID_QUERY,
          "REMOVED works only in the 'query' of a scheduled system that takes one entity");
    }
    return this;
  }

  public boolean matches(Tags tags) {
    return condition.matches(tags);
  }

  @Override
  public String toString() {
    return text;
  }
}
