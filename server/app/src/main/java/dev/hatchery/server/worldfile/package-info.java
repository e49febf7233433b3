/** Reads world documents from JSON and YAML files, and traces mistakes back to their lines. */
@NullMarked
package dev.hatchery.server.worldfile;

import org.jspecify.annotations.NullMarked;
