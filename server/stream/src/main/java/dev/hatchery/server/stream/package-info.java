/**
 * Turns a world's commits into its subscribers' messages. It knows neither HTTP nor tokens.
 *
 * <p>A delta is the difference between two immutable snapshots of a world: the one that a
 * subscriber was last sent, and the newest. So nothing is queued for a slow reader, and merging
 * costs nothing.
 *
 * <p>Each watched world has a {@code Feed}, whose one thread at a time owns all the state of that
 * world's subscriptions; the host's delivery thread only hands it commits. It may call {@code
 * delta}, {@code wire} and the host.
 */
@NullMarked
package dev.hatchery.server.stream;

import org.jspecify.annotations.NullMarked;
