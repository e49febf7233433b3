/**
 * The one place that accounts for the server's memory. {@code ServerMemory} holds the accounts of
 * worlds, streams and requests, and the guard that sheds work when the heap is full all the same.
 *
 * <p>It has no threads, and the totals are thread-safe. It calls no other part of the host.
 */
@NullMarked
package dev.hatchery.server.host.memory;

import org.jspecify.annotations.NullMarked;
