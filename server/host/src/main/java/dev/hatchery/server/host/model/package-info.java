/**
 * What callers give to the host and get back: immutable values, and the interface for listening to
 * a world.
 *
 * <p>Any thread may use them. They call only the engine and the store's records.
 */
@NullMarked
package dev.hatchery.server.host.model;

import org.jspecify.annotations.NullMarked;
