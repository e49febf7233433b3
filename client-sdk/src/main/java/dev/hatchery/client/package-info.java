/**
 * The Java client for a Hatchery server. Start at {@link dev.hatchery.client.Hatchery}.
 *
 * <p>Every class is safe to share between threads, unless it says otherwise. Wherever data is taken
 * as {@code Object}, any record, map, bean or {@code JsonNode} that Jackson can write will do.
 *
 * <p>The records are the server's replies, and gain components as it does. Their constructors may
 * therefore change from one version to the next.
 */
@NullMarked
package dev.hatchery.client;

import org.jspecify.annotations.NullMarked;
