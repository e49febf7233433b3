package dev.hatchery.engine.advice;

import dev.hatchery.engine.error.Wording;
import dev.hatchery.engine.model.Definition;
import dev.hatchery.engine.model.Definitions;
import dev.hatchery.engine.model.Settings;
import dev.hatchery.engine.model.ViewDef;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** Warns of what a view, a subscription or a guest asks for and will not get. */
public final class ViewAdvice {
  private static final int MAX_NAME_WARNINGS = 8;

  private ViewAdvice() {}

  public static List<String> of(ViewDef view, Definitions definitions) {
    return Stream.concat(
            WhereAdvice.of(view).stream(),
            ofGrids(view.grids(), definitions).stream()
                .map(warning -> "view '" + view.name() + "', " + warning))
        .toList();
  }

  /** A missing grid is no error, since it is shown as soon as it is declared. */
  public static List<String> ofGrids(List<String> listed, Definitions definitions) {
    return undeclared("grids: there is no grid ", listed, definitions.grids());
  }

  /** Nor is a missing view: removing one is how to take it from the tokens that are out. */
  public static List<String> ofGuests(Settings settings, Definitions definitions) {
    Settings.Guests guests = settings.guests();
    return guests == null
        ? List.of()
        : undeclared(
            "guests: there is no view ", guests.views(), definitions.all(Definition.Kind.VIEW));
  }

  private static List<String> undeclared(
      String start, List<String> listed, Collection<? extends Definition> definitions) {
    List<String> declared = definitions.stream().map(Definition::name).toList();
    return listed.stream()
        .filter(name -> !declared.contains(name))
        .limit(MAX_NAME_WARNINGS)
        .map(name -> start + Wording.quote(name) + Wording.didYouMean(name, declared))
        .toList();
  }
}
