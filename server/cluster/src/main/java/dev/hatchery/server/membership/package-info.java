/**
 * Decides which node serves which world, with Pekko's membership and sharding. {@code ClusterNode}
 * is the way in. It knows worlds only by name, and no world's data ever passes through it.
 *
 * <p>It runs on the node's one thread and in Pekko's actors. It calls nothing else in Hatchery.
 */
@NullMarked
package dev.hatchery.server.membership;

import org.jspecify.annotations.NullMarked;
