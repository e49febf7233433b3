/** Internal: what each version of the rules charges. Of the engine it uses only {@code grid}. */
@NullMarked
package dev.hatchery.engine.rules;

import org.jspecify.annotations.NullMarked;
