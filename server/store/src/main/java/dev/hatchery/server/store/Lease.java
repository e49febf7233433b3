package dev.hatchery.server.store;

/**
 * The right to write one world, until the next claim raises its epoch.
 *
 * @param worldId differs between worlds that have had the same name
 */
public record Lease(long worldId, long epoch) {}
