/** Programs that use the SDK. Each is one file, so that {@code java} can run it from source. */
@NullMarked
package dev.hatchery.examples;

import org.jspecify.annotations.NullMarked;
