/**
 * The REST API. {@code RestApi} mounts the table of routes, and the upgrade to a WebSocket, on the
 * HTTP server.
 *
 * <p>It runs on Jetty's threads. It may call the packages below it, {@code socket} and {@code
 * auth}.
 */
@NullMarked
package dev.hatchery.server.rest;

import org.jspecify.annotations.NullMarked;
