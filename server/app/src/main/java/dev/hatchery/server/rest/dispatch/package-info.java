/**
 * Takes a request through its {@code Route}: the access rule, the endpoint, the reply. Endpoints
 * see it as an {@code ApiCall}.
 *
 * <p>It runs on Jetty's threads, and slow reads on those of the {@code ReadPool}. It may call
 * {@code http}, {@code socket}, {@code auth} and the host.
 */
@NullMarked
package dev.hatchery.server.rest.dispatch;

import org.jspecify.annotations.NullMarked;
