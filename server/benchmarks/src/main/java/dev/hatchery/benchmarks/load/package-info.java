/** Load runs against a whole server, on loopback and bounded in time. */
@NullMarked
package dev.hatchery.benchmarks.load;

import org.jspecify.annotations.NullMarked;
