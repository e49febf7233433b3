/**
 * Keeps worlds as bytes: a log, snapshots and receipts, in SQLite, PostgreSQL or memory. {@code
 * Stores} opens a {@code WorldStore}, and migrates it if it is older.
 *
 * <p>Calls block the caller's thread. It may call only {@code config}, and never decodes what it
 * keeps.
 */
@NullMarked
package dev.hatchery.server.store;

import org.jspecify.annotations.NullMarked;
