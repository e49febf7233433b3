/** What the server tells its operator: Prometheus metrics, and log lines. */
@NullMarked
package dev.hatchery.server.metrics;

import org.jspecify.annotations.NullMarked;
