package dev.hatchery.server.store;

/**
 * Describes the whole state of a world at one seq.
 *
 * @param endsTick whether this is the state just as {@code tick} ended, with no write since
 * @param follows the seq at which the history before it ends; less than {@code seq} after a rewind
 * @param logBytes the size of the log between the snapshot before and this one
 */
public record StoredSnapshot(
    long seq, long tick, boolean endsTick, long follows, String hash, long logBytes, Blob blob) {}
