/**
 * The worlds of one server. {@code Host} finds, creates, loads and deletes them, and {@code
 * HostedWorld} reads and writes one. Every change takes one path: a {@code Write} enters the
 * world's mailbox, its one writer applies it and adds it to a batch, the batch is committed
 * together with other worlds', and only then do readers, listeners and the caller learn of it.
 *
 * <p>Any thread may call in. Creating, loading and deleting run on the lifecycle threads, and
 * housekeeping on a thread of its own. It may call every package below it, and the store.
 */
@NullMarked
package dev.hatchery.server.host;

import org.jspecify.annotations.NullMarked;
