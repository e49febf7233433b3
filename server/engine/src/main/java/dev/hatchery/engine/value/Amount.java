package dev.hatchery.engine.value;

import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.error.Wording;

/** A number in a definition, given outright or as a place in the resources. */
public sealed interface Amount {
  record Fixed(double number) implements Amount {
    @Override
    public double in(JsonObject resources) {
      return number;
    }
  }

  /** The number at a path such as {@code p.size}. */
  record OfResource(String path) implements Amount {
    public OfResource {
      if (path.isEmpty() || path.length() > ValuePaths.MAX_LENGTH) {
        throw HatcheryException.invalid(
            "'resource' must be a path such as \"p.size\", of at most "
                + ValuePaths.MAX_LENGTH
                + " characters");
      }
    }

    @Override
    public double in(JsonObject resources) {
      Object value = ValuePaths.get(resources, path);
      if (value instanceof Double number) {
        return number;
      }
      throw HatcheryException.invalid(
          "the resource "
              + Wording.quote(path)
              + (value == null
                  ? " does not exist"
                  : " must be a number, not " + Values.describe(value)));
    }
  }

  /** The number that it stands for. Refuses a path that holds none. */
  double in(JsonObject resources);
}
