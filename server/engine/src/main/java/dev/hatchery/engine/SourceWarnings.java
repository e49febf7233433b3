package dev.hatchery.engine;

import dev.hatchery.engine.advice.DefinitionAdvice;
import dev.hatchery.engine.advice.ViewAdvice;
import dev.hatchery.engine.advice.WhereAdvice;
import dev.hatchery.engine.model.Definitions;
import dev.hatchery.engine.model.Filter;
import dev.hatchery.engine.model.Near;
import dev.hatchery.engine.model.ViewDef;
import dev.hatchery.engine.model.WorldDocument;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Internal, and no part of the API: what looks like a mistake in what a world has accepted.
 * Thread-safe.
 */
public final class SourceWarnings {
  private SourceWarnings() {}

  /** In a document's settings, scripts and views. */
  public static List<String> of(WorldDocument document) {
    return Stream.concat(
            ViewAdvice.ofGuests(document.settings(), document.definitions()).stream(),
            of(document.definitions()).stream())
        .toList();
  }

  /** In scripts and views. */
  public static List<String> of(Definitions definitions) {
    return DefinitionAdvice.warningsOfAll(definitions);
  }

  /** In a view of a world with those definitions. */
  public static List<String> of(ViewDef view, Definitions definitions) {
    return ViewAdvice.of(view, definitions);
  }

  /** In the {@code grids} of a subscription. */
  public static List<String> ofGrids(List<String> listed, Definitions definitions) {
    return ViewAdvice.ofGrids(listed, definitions);
  }

  /** In the {@code where} expressions of a search or a subscription. */
  public static List<String> of(Filter filter, @Nullable Near near) {
    return WhereAdvice.of(filter, near);
  }
}
