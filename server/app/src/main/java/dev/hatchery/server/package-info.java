/**
 * The server, put together from its parts. {@code HatcheryServer} also runs inside other programs.
 */
@NullMarked
package dev.hatchery.server;

import org.jspecify.annotations.NullMarked;
