/**
 * Makes commands durable, and owns the bytes of log entries, snapshots and summaries. A {@code
 * CommitBatch} waits in its world's {@code CommandLog} until {@code GroupCommit} stores it with
 * those of other worlds.
 *
 * <p>The writer fills a batch, the commit thread stores it, and the delivery thread runs what
 * waited for it. It may call {@code model}, {@code context}, {@code threads} and the store.
 */
@NullMarked
package dev.hatchery.server.host.log;

import org.jspecify.annotations.NullMarked;
