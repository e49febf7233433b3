package dev.hatchery.client;

import java.util.List;

/** Describes a new entity. Immutable: each method returns a new description. */
public final class Spawn {
  final Members members;

  private Spawn(Members members) {
    this.members = members;
  }

  /** An entity with these tags, separated by commas or spaces. */
  public static Spawn tagged(String tags) {
    return new Spawn(Members.NONE).tags(tags);
  }

  /** An entity that starts as a copy of a template. */
  public static Spawn template(String name) {
    return new Spawn(Members.of("template", name));
  }

  /** An entity that starts as a copy of another. */
  public static Spawn prototype(long id) {
    return new Spawn(Members.of("prototype", id));
  }

  /** Sets the tags, which add to those of the template or prototype. */
  public Spawn tags(String tags) {
    return new Spawn(members.with("tags", tags));
  }

  /** Sets the data, which is merged over that of the template or prototype. */
  public Spawn data(Object data) {
    return new Spawn(members.with("data", data));
  }

  /** Sets the groups: strings or whole numbers. */
  public Spawn groups(Object... groups) {
    return new Spawn(members.with("groups", List.of(groups)));
  }

  @Override
  public String toString() {
    return members.toString();
  }
}
