/** Load runs against a whole server, on loopback. */
@NullMarked
package dev.hatchery.benchmarks.rest;

import org.jspecify.annotations.NullMarked;
