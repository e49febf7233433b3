/**
 * The host's thread pools, and how worlds share them. {@code HostThreads} makes every pool, and
 * says what runs on each.
 *
 * <p>Thread-safe. It calls only {@code memory}.
 */
@NullMarked
package dev.hatchery.server.host.threads;

import org.jspecify.annotations.NullMarked;
