/** The standard libraries. Every function charges the calling state for its work and memory. */
@NullMarked
package dev.hatchery.lua.library;

import org.jspecify.annotations.NullMarked;
