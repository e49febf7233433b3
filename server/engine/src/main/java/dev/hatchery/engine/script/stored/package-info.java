/**
 * Internal: stored values as Lua sees them: converted either way, or as live views that can be
 * changed and put back. It knows no entity store. The writer runs it, and {@code script} loads and
 * stores the views at the roots.
 */
@NullMarked
package dev.hatchery.engine.script.stored;

import org.jspecify.annotations.NullMarked;
