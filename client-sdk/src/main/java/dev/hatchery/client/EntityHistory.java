package dev.hatchery.client;

import java.util.List;

/**
 * How an entity's fields changed.
 *
 * @param changes oldest first
 * @param truncated whether later ticks hold more changes than the server would put in one reply
 */
public record EntityHistory(List<FieldChange> changes, boolean truncated) {}
