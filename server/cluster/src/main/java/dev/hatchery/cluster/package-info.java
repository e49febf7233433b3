/**
 * Decides which node serves which world, with Pekko's membership and sharding. It knows worlds only
 * by name, and no world's data ever passes through it.
 */
@NullMarked
package dev.hatchery.cluster;

import org.jspecify.annotations.NullMarked;
