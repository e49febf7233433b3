package dev.hatchery.engine.model;

import org.jspecify.annotations.Nullable;

/**
 * A query, narrowed by a Lua expression over {@code e}.
 *
 * @param where null or blank for no narrowing
 */
public record Filter(Query query, @Nullable String where) {
  public static final Filter ALL = new Filter(Query.ALL, null);

  public Filter {
    query = query.ofLiveEntities();
    where = where == null || where.isBlank() ? null : where;
  }

  public static Filter of(String query) {
    return new Filter(Query.parse(query), null);
  }
}
