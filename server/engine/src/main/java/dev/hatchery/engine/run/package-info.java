/** Internal: loads a world's definitions, orders its systems, and runs them in the right tier. */
@NullMarked
package dev.hatchery.engine.run;

import org.jspecify.annotations.NullMarked;
