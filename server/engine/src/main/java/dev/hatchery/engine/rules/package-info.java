/** Internal: what each version of the rules charges. It uses no other package of the engine. */
@NullMarked
package dev.hatchery.engine.rules;

import org.jspecify.annotations.NullMarked;
