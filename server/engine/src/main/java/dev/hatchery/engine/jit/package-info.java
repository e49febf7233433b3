/** Steering the JVM's optimizing compiler. Nothing here changes what any code does. */
@NullMarked
package dev.hatchery.engine.jit;

import org.jspecify.annotations.NullMarked;
