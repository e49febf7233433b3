/**
 * Request bodies, replies and problems as HTTP, within the limits on size and time. It knows no
 * route.
 *
 * <p>The thread that is working on a request owns its objects. Of the host it may call {@code
 * model} and {@code memory}.
 */
@NullMarked
package dev.hatchery.server.rest.http;

import org.jspecify.annotations.NullMarked;
