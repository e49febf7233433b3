/** A plugin with one system written in Java. */
@NullMarked
package dev.hatchery.examples.plugin;

import org.jspecify.annotations.NullMarked;
