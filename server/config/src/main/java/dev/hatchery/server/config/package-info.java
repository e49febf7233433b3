/** What an operator can set: where the server listens, where it stores, and its limits. */
@NullMarked
package dev.hatchery.server.config;

import org.jspecify.annotations.NullMarked;
