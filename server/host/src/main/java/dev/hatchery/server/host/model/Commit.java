package dev.hatchery.server.host.model;

import dev.hatchery.engine.Snapshot;
import dev.hatchery.engine.model.Event;
import java.util.List;

/**
 * A durable state of a world. The ticks of one request may be merged into fewer commits.
 *
 * @param events those streamed since the commit before
 * @param reset true for a listener's first commit and for a rewind, which continue nothing
 */
public record Commit(Snapshot snapshot, List<Event> events, boolean reset) {}
