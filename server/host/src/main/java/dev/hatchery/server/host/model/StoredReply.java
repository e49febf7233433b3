package dev.hatchery.server.host.model;

/** An answer as the client gets it, kept so that a repeat of the request gets the same. */
@SuppressWarnings("ArrayRecordComponent") // Carried, never compared.
public record StoredReply(int status, byte[] body) {}
