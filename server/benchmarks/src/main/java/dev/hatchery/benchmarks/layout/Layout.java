package dev.hatchery.benchmarks.layout;

/** Entities with a position, a velocity and an archetype. The even archetypes match the query. */
interface Layout {
  /** Moves each match, in id order, as a script that may see other entities must. */
  void moveInOrder(double dt);

  /** Moves each match in whatever order is fastest, as a kernel may. */
  void moveInAnyOrder(double dt);

  void retag(int id, int archetype);

  double position(int id);

  static boolean matches(int archetype) {
    return archetype % 2 == 0;
  }
}
