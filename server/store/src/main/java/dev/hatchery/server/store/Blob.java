package dev.hatchery.server.store;

/** A long run of bytes, kept as chunks numbered from 0. */
public record Blob(long id, int chunks, long bytes) {}
