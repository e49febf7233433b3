/**
 * Makes a server one node of several. {@code Clustering} has the host serve the worlds placed here,
 * and relays requests for the others.
 *
 * <p>Periodic work runs on its own threads, and relays on Jetty's. It may call {@code membership},
 * the host and the store.
 */
@NullMarked
package dev.hatchery.server.cluster;

import org.jspecify.annotations.NullMarked;
