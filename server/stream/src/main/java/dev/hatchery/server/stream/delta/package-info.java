/**
 * Works out which entities a subscription shows, and encodes its snapshots and deltas once for all
 * who share them. {@code ViewTrackers} follows what is shown, and {@code TransitionCache} gives the
 * messages.
 *
 * <p>The feed's thread owns everything here. It may call {@code wire}, the engine and the host's
 * {@code memory}.
 */
@NullMarked
package dev.hatchery.server.stream.delta;

import org.jspecify.annotations.NullMarked;
