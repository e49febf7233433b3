package dev.hatchery.client;

import java.util.List;

/**
 * The entities that have one set of tags.
 *
 * @param tags sorted
 * @param count how many entities have exactly these
 */
public record Archetype(List<String> tags, long count) {}
