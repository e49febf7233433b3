package dev.hatchery.client;

import java.util.List;

/** Which entities to read or change. Immutable: each method returns a new query. */
public final class Query {
  final Members members;

  private Query(Members members) {
    this.members = members;
  }

  /** Matches every entity. */
  public static Query all() {
    return of("");
  }

  /** Matches by tags, such as {@code "red|blue, !dead"}. */
  public static Query of(String terms) {
    return new Query(Members.of("query", terms));
  }

  /** Keeps the entities for which a Lua expression holds, such as {@code "e.hp < 10"}. */
  public Query where(String expression) {
    return new Query(members.with("where", expression));
  }

  /** Reads only these top-level fields. For listings and mirrors. */
  public Query fields(String... fields) {
    return new Query(members.with("fields", List.of(fields)));
  }

  /** The members that choose entities, without those that shape them. */
  Members filter() {
    Members filter = Members.of("query", members.json().get("query"));
    return members.json().has("where") ? filter.with("where", members.json().get("where")) : filter;
  }

  @Override
  public String toString() {
    return members.toString();
  }
}
