/**
 * The Java client for a Hatchery server. Start at {@link dev.hatchery.client.Hatchery}.
 *
 * <p>Every class is safe to share between threads, unless it says otherwise. Wherever data is taken
 * as {@code Object}, any record, map, bean or {@code JsonNode} that Jackson can write will do.
 */
@NullMarked
package dev.hatchery.client;

import org.jspecify.annotations.NullMarked;
