package dev.hatchery.client;

import org.jspecify.annotations.Nullable;

/**
 * A line that a script printed.
 *
 * @param number rises from line to line
 * @param tick when it was printed
 * @param system which system printed it, if one did
 * @param text the line
 */
public record LogLine(long number, long tick, @Nullable String system, String text) {}
