/**
 * What specialized code calls while it runs: an object for each place that reaches a field, a
 * resource or a tag, and the checks of its guesses. The methods are short, so that the JIT inlines
 * them, and hand anything unusual to the general tier's handles and views.
 *
 * <p>Only the world's writer runs it. It may call {@code script} and what lies below that.
 */
@NullMarked
package dev.hatchery.engine.site;

import org.jspecify.annotations.NullMarked;
