/**
 * WebSockets: the handshake, heartbeats, and reading and permitting clients' messages. {@code
 * SocketServer} is the way in.
 *
 * <p>Jetty's threads read frames, and answers are given on the feed's thread. It may call the
 * stream, the host and {@code auth}.
 */
@NullMarked
package dev.hatchery.server.socket;

import org.jspecify.annotations.NullMarked;
