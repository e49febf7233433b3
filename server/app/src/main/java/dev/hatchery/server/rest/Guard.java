package dev.hatchery.server.rest;

import dev.hatchery.server.auth.Role;

/** Who may call a route. Every route has one, so none is open by oversight. */
record Guard(Role role, Scope scope) {
  static final Guard ANYONE = new Guard(Role.PLAYER, Scope.PUBLIC);
  static final Guard READER = new Guard(Role.READER, Scope.WORLD);
  static final Guard WRITER = new Guard(Role.WRITER, Scope.WORLD);
  static final Guard ADMIN = new Guard(Role.ADMIN, Scope.WORLD);

  /** Where the caller needs the role. */
  enum Scope {
    /** Nowhere: no token is needed. */
    PUBLIC,
    /** On the world in the path. */
    WORLD,
    /** On some world; the route itself checks those that the request turns out to concern. */
    SOME_WORLD,
    ALL_WORLDS
  }
}
