package dev.hatchery.client;

import java.util.List;

/** What a {@link Mirror} holds. Immutable: each method returns a new subscription. */
public final class Subscription {
  final Members members;

  private Subscription(Members members) {
    this.members = members;
  }

  /** The entities that match these terms. */
  public static Subscription to(String terms) {
    return to(Query.of(terms));
  }

  /** The entities that match a query. */
  public static Subscription to(Query query) {
    return new Subscription(query.members);
  }

  /** What one of the world's views shows. It is the only kind that a player may use. */
  public static Subscription view(String name) {
    return new Subscription(Members.of("view", name));
  }

  /** What a view shows to that player, who does not join by it. It needs a reader's role. */
  public static Subscription view(String name, String player) {
    return view(name).with("player", player);
  }

  /** Keeps the entities within a radius of a point, which has two or three coordinates. */
  public Subscription nearPoint(double radius, double... point) {
    return with("near", Members.of("point", point).with("radius", radius));
  }

  /** Keeps the entities within a radius of one entity, wherever it goes. */
  public Subscription nearEntity(double radius, long id) {
    return with("near", Members.of("entity", id).with("radius", radius));
  }

  /** Keeps the entities within a radius of any match of a query. */
  public Subscription nearAny(double radius, Query centres) {
    return with("near", centres.filter().with("radius", radius));
  }

  /** Also mirrors these resources. */
  public Subscription resources(String... names) {
    return with("resources", List.of(names));
  }

  /** Also mirrors these grids, whole. */
  public Subscription grids(String... names) {
    return with("grids", List.of(names));
  }

  /** Asks for at most this many updates a second. Those in between are merged. */
  public Subscription maxHz(double hz) {
    return with("maxHz", hz);
  }

  /** Has the numbers in a field, or at a path such as {@code pos.x}, rounded to a multiple. */
  public Subscription precision(String field, double step) {
    return new Subscription(members.withInside("precision", field, step));
  }

  /**
   * Hides what the closed cells of a grid block. It must follow one of the {@code near} methods.
   */
  public Subscription sight(String grid) {
    if (!members.json().has("near")) {
      throw new IllegalStateException("sight needs nearPoint, nearEntity or nearAny first");
    }
    return new Subscription(members.withInside("near", "sight", grid));
  }

  /**
   * Whether to leave out the updates of ticks that change nothing here, whatever a view says. If
   * so, {@link Mirror#awaitTick} also waits for a change.
   */
  public Subscription skipEmpty(boolean skip) {
    return with("skipEmpty", skip);
  }

  /** Asks to be told which of the stream's events each frame includes: see {@link Frame#ack}. */
  public Subscription ack() {
    return with("ack", true);
  }

  private Subscription with(String name, Object value) {
    return new Subscription(members.with(name, value));
  }

  @Override
  public String toString() {
    return members.toString();
  }
}
