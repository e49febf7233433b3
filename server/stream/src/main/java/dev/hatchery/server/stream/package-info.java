/**
 * Turns a world's commits into its subscribers' messages. It knows neither HTTP nor tokens.
 *
 * <p>A delta is the difference between two immutable snapshots of a world: the one that a
 * subscriber was last sent, and the newest. So no delta is queued for a slow reader, or for one
 * held back by {@code maxHz}. It keeps its last snapshot alive, which {@code Feed} charges to
 * {@code StreamMemory}, and its unsent events, which have a limit for each subscription.
 *
 * <p>Each watched world has a {@code Feed}, whose one thread at a time owns all the state of that
 * world's subscriptions; the host's delivery thread only hands it commits. It may call {@code
 * delta}, {@code wire} and the host.
 */
@NullMarked
package dev.hatchery.server.stream;

import org.jspecify.annotations.NullMarked;
