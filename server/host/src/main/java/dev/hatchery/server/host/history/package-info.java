/**
 * A world's past: when to take snapshots, how long to keep them, and replay. Recovery, reads of the
 * past, forks, rewinds and verification all load a snapshot and run a {@code Replay}.
 *
 * <p>{@code WorldHistory} runs one task at a time on the history threads. {@code LoadedWorld} runs
 * on a lifecycle thread, and {@code CheckpointPolicy} on the writer. It may call {@code log},
 * {@code idempotency} and what they may, and {@code memory}.
 */
@NullMarked
package dev.hatchery.server.host.history;

import org.jspecify.annotations.NullMarked;
