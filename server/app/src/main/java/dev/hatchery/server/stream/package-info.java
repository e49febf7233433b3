/**
 * The WebSocket stream: subscriptions, views and pipelined writes.
 *
 * <p>A delta is the difference between two immutable snapshots of a world: the one that a
 * subscriber was last sent, and the newest. So nothing is queued for a slow reader, and merging
 * costs nothing. Each watched world has a {@code Feed}, whose one thread at a time owns all the
 * state of that world's subscriptions; the world's writer only hands it commits.
 */
@NullMarked
package dev.hatchery.server.stream;

import org.jspecify.annotations.NullMarked;
