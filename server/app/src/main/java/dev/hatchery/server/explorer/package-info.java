/** Serves the explorer, the API reference and the browser client from the jar. */
@NullMarked
package dev.hatchery.server.explorer;

import org.jspecify.annotations.NullMarked;
