package dev.hatchery.server.host.model;

import org.jspecify.annotations.Nullable;

/**
 * A line that a script printed.
 *
 * @param id counts up from 1 each time the world is loaded
 * @param system null for an eval
 */
public record PrintedLine(long id, long tick, @Nullable String system, String text) {}
