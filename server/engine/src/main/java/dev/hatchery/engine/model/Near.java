package dev.hatchery.engine.model;

import dev.hatchery.engine.error.HatcheryException;
import java.util.List;

/** An area that a subscription or a view watches. */
public sealed interface Near {
  double radius();

  /** Around a fixed point of two or three coordinates. */
  record Point(List<Double> point, double radius) implements Near {
    public Point {
      point = List.copyOf(point);
      if (point.size() < 2 || point.size() > 3) {
        throw HatcheryException.invalid("near.point must have two or three coordinates");
      }
      checkRadius(radius);
    }
  }

  /** Around one entity, wherever it goes. */
  record Following(long entity, double radius) implements Near {
    public Following {
      checkRadius(radius);
    }
  }

  /** Around every entity that the filter finds. */
  record Around(Filter filter, double radius) implements Near {
    public Around {
      checkRadius(radius);
    }
  }

  private static void checkRadius(double radius) {
    if (!(radius >= 0 && Double.isFinite(radius))) {
      throw HatcheryException.invalid("near.radius must be a number, 0 or more");
    }
  }
}
