/** How the engine refuses: one exception that carries a code and says where the cause lies. */
@NullMarked
package dev.hatchery.engine.error;

import org.jspecify.annotations.NullMarked;
