package dev.hatchery.client;

/** Describes a copy of a world. Immutable: each method returns a new description. */
public final class Fork {
  final Members members;

  private Fork(Members members) {
    this.members = members;
  }

  /** A copy of the world as it is now, under a new name. */
  public static Fork named(String name) {
    return new Fork(Members.of("name", name));
  }

  /** Copies the world as it was when this tick ended. */
  public Fork at(long tick) {
    return new Fork(members.with("at", tick));
  }

  /** Copies the world as it was just after this commit, which may lie between ticks. */
  public Fork atSeq(long seq) {
    return new Fork(members.with("atSeq", seq));
  }

  /** Gives the copy other random numbers. */
  public Fork seed(long seed) {
    return new Fork(members.withSeed(seed));
  }

  /** Overrides the resources that this map or record names. */
  public Fork resources(Object resources) {
    return new Fork(members.with("resources", resources));
  }

  /**
   * Changes one value inside the resources, such as {@code p.density}. The path must exist. Sizes
   * that come from resources are then read again.
   */
  public Fork set(String path, Object value) {
    return new Fork(members.withInside("set", path, value));
  }

  @Override
  public String toString() {
    return members.toString();
  }
}
