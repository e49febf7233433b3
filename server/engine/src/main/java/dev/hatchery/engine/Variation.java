package dev.hatchery.engine;

import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.error.Wording;
import dev.hatchery.engine.state.WorldState;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.ValuePaths;
import org.jspecify.annotations.Nullable;

/**
 * How a fork or a rewind differs from the state that it starts from.
 *
 * @param seed null keeps the seed
 * @param resources these replace those of the same names, or remove them by {@link JsonObject#NULL}
 * @param set new values by their paths into the resources, which must exist once {@code resources}
 *     are in place. If there are any, sizes that come from resources are read again
 */
public record Variation(@Nullable Long seed, JsonObject resources, JsonObject set) {
  public static final Variation NONE = new Variation(null, JsonObject.EMPTY, JsonObject.EMPTY);

  public Variation {
    for (String path : set.keys()) {
      if (path.length() > ValuePaths.MAX_LENGTH) {
        throw refusal(
            "names "
                + Wording.quote(path)
                + ", which is longer than "
                + ValuePaths.MAX_LENGTH
                + " characters");
      }
    }
  }

  /** Changes a state whose scripts have yet to be loaded. */
  void applyTo(WorldState state) {
    if (equals(NONE)) {
      return;
    }
    state.begin();
    if (seed != null) {
      state.setSettings(state.properties().settings().withSeed(seed));
    }
    state.setResources(resources);
    if (!set.isEmpty()) {
      state.setResources(withMembersSet(state.properties().resources()));
      state.readSizes();
    }
    state.release();
  }

  private JsonObject withMembersSet(JsonObject all) {
    // Keys are sorted, so an object is set before any path into it.
    for (int i = 0; i < set.size(); i++) {
      String path = set.key(i);
      if (set.value(i) == JsonObject.NULL) {
        throw refusal("cannot remove " + Wording.quote(path) + "; give it a value");
      }
      JsonObject changed = ValuePaths.replace(all, path, set.value(i));
      if (changed == null) {
        throw refusal(
            "names "
                + Wording.quote(path)
                + ", which is not in the resources"
                + Wording.didYouMean(path, ValuePaths.beside(all, path)));
      }
      all = changed;
    }
    return all;
  }

  private static HatcheryException refusal(String why) {
    return HatcheryException.invalid("'set' " + why).with(problem -> problem.withField("set"));
  }
}
