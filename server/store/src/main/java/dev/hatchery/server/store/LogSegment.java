package dev.hatchery.server.store;

/** The log entries from one seq to another, both included, that were committed together. */
@SuppressWarnings("ArrayRecordComponent") // Carried, never compared.
public record LogSegment(long firstSeq, long lastSeq, byte[] bytes) {}
