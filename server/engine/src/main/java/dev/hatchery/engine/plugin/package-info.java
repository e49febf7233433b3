/**
 * Systems written in Java, which work on columns of numbers. A server finds them with {@code
 * ServiceLoader} in the jars of its plugin folder.
 */
@NullMarked
package dev.hatchery.engine.plugin;

import org.jspecify.annotations.NullMarked;
