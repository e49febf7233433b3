/**
 * Hosts worlds. Every change takes one path: a {@link dev.hatchery.server.host.Write} enters the
 * world's mailbox, its one writer applies it and adds it to a batch, the batch is committed
 * together with other worlds', and only then do readers, listeners and the caller learn of it.
 * Recovery and every look into the past are one act too: load a snapshot and replay the log.
 */
@NullMarked
package dev.hatchery.server.host;

import org.jspecify.annotations.NullMarked;
