package dev.hatchery.engine.model;

import java.util.Locale;

/** A named part of a world that is not its state. */
public sealed interface Definition
    permits SystemDef, ComponentDef, TemplateDef, ModuleDef, ViewDef, GridDef, InputDef {
  /** The collection that a definition belongs to. Names are unique within one. */
  enum Kind {
    COMPONENT,
    TEMPLATE,
    MODULE,
    VIEW,
    SYSTEM,
    GRID,
    INPUT;

    public String singular() {
      return name().toLowerCase(Locale.ROOT);
    }

    /** Its member of a world document, and its segment of a route. */
    public String plural() {
      return singular() + "s";
    }
  }

  String name();

  Kind kind();

  /** What it counts toward a world's size. */
  long bytes();
}
