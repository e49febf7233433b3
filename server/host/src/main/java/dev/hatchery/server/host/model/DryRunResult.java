package dev.hatchery.server.host.model;

import dev.hatchery.engine.Snapshot;

/** What a write would do. Nothing of it was committed. */
public record DryRunResult<T>(T result, Snapshot before, Snapshot after) {}
