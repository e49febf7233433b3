package dev.hatchery.server.rest.dispatch;

import dev.hatchery.server.auth.Role;

/** Who may call a route. Every route has one, so none is open by oversight. */
public record Guard(Role role, Scope scope) {
  public static final Guard ANYONE = new Guard(Role.PLAYER, Scope.PUBLIC);
  public static final Guard READER = new Guard(Role.READER, Scope.WORLD);
  public static final Guard WRITER = new Guard(Role.WRITER, Scope.WORLD);
  public static final Guard ADMIN = new Guard(Role.ADMIN, Scope.WORLD);

  /** Where the caller needs the role. */
  public enum Scope {
    /** Nowhere: no token is needed. */
    PUBLIC,
    /** On the world in the path. */
    WORLD,
    /** On some world; the route itself checks those that the request turns out to concern. */
    SOME_WORLD,
    ALL_WORLDS
  }
}
