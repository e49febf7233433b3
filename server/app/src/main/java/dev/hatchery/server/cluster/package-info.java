/** Makes a server one node of several: follows the placement, and relays for worlds elsewhere. */
@NullMarked
package dev.hatchery.server.cluster;

import org.jspecify.annotations.NullMarked;
