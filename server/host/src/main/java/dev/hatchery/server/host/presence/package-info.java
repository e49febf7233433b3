/**
 * Which players are connected to a world, and the commands that tell the world so.
 *
 * <p>Sockets' threads note who comes and goes, and the writer applies the commands. It may call
 * {@code log}.
 */
@NullMarked
package dev.hatchery.server.host.presence;

import org.jspecify.annotations.NullMarked;
