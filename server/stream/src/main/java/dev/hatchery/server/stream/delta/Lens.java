package dev.hatchery.server.stream.delta;

import dev.hatchery.engine.model.Filter;
import dev.hatchery.engine.model.Near;
import dev.hatchery.engine.model.ViewDef;
import dev.hatchery.engine.value.JsonObject;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which state a subscription shows. Subscriptions with equal lenses share one {@link Watch}.
 *
 * @param player what {@code where} sees by that name; null if it makes no difference
 */
public record Lens(
    Filter filter,
    @Nullable Near near,
    Shape shape,
    List<String> resources,
    @Nullable String player) {
  public static final String ALL_RESOURCES = "*";

  public static Lens of(ViewDef view, String subject) {
    boolean personal =
        WhereText.mayReadPlayer(view.filter())
            || (view.near() instanceof Near.Around around
                && WhereText.mayReadPlayer(around.filter()));
    Shape shape = new Shape(view.fields(), view.shownTags());
    return new Lens(view.filter(), view.near(), shape, view.resources(), personal ? subject : null);
  }

  JsonObject shown(JsonObject all) {
    return resources.contains(ALL_RESOURCES) ? all : all.only(resources::contains);
  }
}
