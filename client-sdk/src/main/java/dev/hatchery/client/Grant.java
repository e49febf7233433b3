package dev.hatchery.client;

import java.time.Duration;
import java.util.List;

/** What a new token may do. Immutable: each method returns a new grant. */
public final class Grant {
  final Members members;

  private Grant(Members members) {
    this.members = members;
  }

  /** Everything, in these worlds. {@code "*"} stands for all of them. */
  public static Grant admin(String subject, String... worlds) {
    return of(subject, "admin", worlds);
  }

  /** Reads, entities, resources, events and ticks, in these worlds. */
  public static Grant writer(String subject, String... worlds) {
    return of(subject, "writer", worlds);
  }

  /** Reads, in these worlds. */
  public static Grant reader(String subject, String... worlds) {
    return of(subject, "reader", worlds);
  }

  /** Only what the {@link #views} show and send, in these worlds. */
  public static Grant player(String subject, String... worlds) {
    return of(subject, "player", worlds);
  }

  /** Names the views that a player may subscribe to. */
  public Grant views(String... views) {
    return new Grant(members.with("views", List.of(views)));
  }

  /** Sets how long the token lasts, in whole seconds. */
  public Grant lasting(Duration lifetime) {
    return new Grant(members.with("ttlSeconds", lifetime.toSeconds()));
  }

  private static Grant of(String subject, String role, String... worlds) {
    return new Grant(Members.of("subject", subject).with("role", role).with("worlds", worlds));
  }

  @Override
  public String toString() {
    return members.toString();
  }
}
