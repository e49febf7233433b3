package dev.hatchery.engine.specializer.speculation;

/** What code takes for granted at one node of the syntax tree, until a run shows otherwise. */
public enum Guess {
  /** A read gives a number. */
  NUMBER,

  /** A read gives an array or object, which stays where it is for as long as it is used. */
  CONTAINER,

  /** What is indexed is an entity. This one is made only after a run has seen an entity there. */
  ENTITY,

  /** The operands or arguments have their usual types. */
  OPERANDS,

  /** What is indexed or looped over is an ordinary table with no metatable. */
  PLAIN_TABLE,

  /** What is given to a function of {@code string}, or asked for one as a method, is a string. */
  STRING,

  /** A value is one of the few constants that it is likely to be. */
  LIKELY_CONSTANT,

  /** A position lies within its string, or a loop's ends are small enough for coordinates. */
  IN_RANGE,

  /** A computed key is one that the constant table has. */
  KNOWN_KEY,

  /** A handler's events, or their data, all have the same keys. */
  EVENT_SHAPE,

  /** No field of a table that is kept in locals is nil. */
  NOT_NIL,

  /** What is spawned needs no plan: it has few fields, no nil among them, and no {@code init}. */
  DIRECT_SPAWN,

  /** The members of the tables in a spawn's data are numbers. */
  NUMBER_MEMBERS,

  /** A call at the end of a list gives few results. */
  FEW_RESULTS,

  /** What {@code pcall} calls raises no error. */
  NOTHING_CAUGHT,

  /** Nothing is wrong but what is an error in the general tier too. Nothing is learnt from it. */
  NO_ERROR
}
