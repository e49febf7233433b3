package dev.hatchery.client;

import org.jspecify.annotations.Nullable;

/**
 * A world at a glance.
 *
 * @param name the world's name
 * @param tick how many ticks have run
 * @param seq rises by one with each committed write or tick
 * @param entityCount how many entities it holds
 * @param running whether its clock runs
 * @param hz its clock's rate
 * @param lastError why the last tick failed, until one succeeds
 * @param oldestTick the oldest tick that history holds
 * @param node in a cluster, the address of the server that owns it
 */
public record WorldSummary(
    String name,
    long tick,
    long seq,
    long entityCount,
    boolean running,
    double hz,
    @Nullable Problem lastError,
    long oldestTick,
    @Nullable String node) {}
