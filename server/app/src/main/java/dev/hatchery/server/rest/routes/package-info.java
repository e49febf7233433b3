/**
 * The endpoints, a class for each topic. A new one goes in its class's {@code ROUTES}, and in
 * {@code openapi/openapi.yaml}, and needs a method in the SDK's {@code AsyncWorld} and {@code
 * World}.
 *
 * <p>An endpoint starts on one of Jetty's threads, and returns a future rather than wait. It may
 * call {@code dispatch}, {@code http}, {@code socket}, {@code auth} and the host.
 */
@NullMarked
package dev.hatchery.server.rest.routes;

import org.jspecify.annotations.NullMarked;
