package dev.hatchery.engine.model;

/** A set of tags, and how many entities have exactly that set. */
public record Archetype(Tags tags, long count) {}
