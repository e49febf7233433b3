package dev.hatchery.client;

/** Describes a return to a world's past. Immutable: each method returns a new description. */
public final class Rewind {
  final Members members;

  private Rewind(Members members) {
    this.members = members;
  }

  /** Back to the end of this tick. */
  public static Rewind to(long tick) {
    return new Rewind(Members.of("to", tick));
  }

  /** Restores the next id too, so that the same requests repeat the run exactly. */
  public Rewind reuseIds() {
    return new Rewind(members.with("reuseIds", true));
  }

  /** Goes on with other random numbers. */
  public Rewind seed(long seed) {
    return new Rewind(members.withSeed(seed));
  }

  /** Overrides the resources that this map or record names. */
  public Rewind resources(Object resources) {
    return new Rewind(members.with("resources", resources));
  }

  /**
   * Changes one value inside the resources, such as {@code p.density}. The path must exist. Sizes
   * that come from resources are then read again.
   */
  public Rewind set(String path, Object value) {
    return new Rewind(members.withInside("set", path, value));
  }

  @Override
  public String toString() {
    return members.toString();
  }
}
