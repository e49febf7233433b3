/**
 * What readers and listeners see of a world, which is only ever durable state. {@code
 * PublishedState} holds it.
 *
 * <p>{@code CommitAnnouncer} runs on the writer, listeners are called on the delivery thread, and
 * any thread may read. It may call {@code model} and {@code log}.
 */
@NullMarked
package dev.hatchery.server.host.publish;

import org.jspecify.annotations.NullMarked;
