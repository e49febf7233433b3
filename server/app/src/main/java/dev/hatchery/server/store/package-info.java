/** Keeps worlds as bytes: a log, snapshots and receipts, in SQLite, PostgreSQL or memory. */
@NullMarked
package dev.hatchery.server.store;

import org.jspecify.annotations.NullMarked;
