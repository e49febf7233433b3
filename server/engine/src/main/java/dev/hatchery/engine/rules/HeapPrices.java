package dev.hatchery.engine.rules;

/**
 * What a world's size is made of, from rules 2 on. Its <em>bytes</em> are those of its values, as
 * rules 1 counted them, which is ample for the usual world. Its <em>overhead</em> is the most heap
 * that it may take beyond them, however it is laid out. Both follow from the state alone.
 */
public final class HeapPrices {
  /** How many times its bytes a change inside a value can add to the size. */
  public static final int MAX_SIZE_PER_BYTE = 4;

  /** The bytes of an entity that an observer remembers as a match, apart from its fields. */
  public static final int OBSERVED_MATCH = 16;

  /** The overhead of a reference, or of a list of them: its place in the index of holders. */
  public static final int REFERENCE = 80;

  /** Every world has a few names and sets of tags, and a host allows for that. */
  private static final int FREE_OVERHEAD = 16 * 1024;

  private static final int REMOVED_ENTITY = 128;
  private static final int PAST_COLUMN = 64;
  private static final int PAST_ENTITY = 8;
  private static final int PAST_FIELD = 12;
  private static final int TAG_SET = 152;
  private static final int TAG = 44;
  private static final int FIELD_NAME = 128;

  // Past a few names, an entity can have too many for columns. Past many, any can lack columns.
  private static final int FEW_NAMES = 64;
  private static final int NAMES_OF_WIDE_ENTITY = 128;
  private static final int MANY_NAMES = 256;
  private static final int SCATTERED_FIELD = 16;
  private static final int SCATTERED_ENTITY = 96;

  /** A field that more entities than this have is no sign of scatter, and mostly fills columns. */
  public static final int MAX_PRICED_HOLDERS = 1 << 16;

  private HeapPrices() {}

  /**
   * The size that {@code worldBytes} bounds. Overhead shows only once it would take the heap past
   * 10/7 of the bytes, so that the usual world counts the same under all rules.
   */
  public static long size(long bytes, long overhead) {
    long unpaid = overhead - FREE_OVERHEAD;
    return unpaid <= 0 ? bytes : Math.max(bytes, (bytes + unpaid) * 7 / 10);
  }

  /** One distinct set of that many tags, whose names take those bytes. */
  public static long tagSet(int tags, long nameBytes) {
    return TAG_SET + (long) TAG * tags + nameBytes;
  }

  /** A deleted entity that waits for a system, apart from its bytes and its data's overhead. */
  public static long removedEntity(int tags) {
    return REMOVED_ENTITY + (long) TAG * tags;
  }

  /** The bytes of a tick that {@code lookBack} keeps, apart from values that are no numbers. */
  public static long pastTick(int entities, int fields) {
    return PAST_COLUMN * (1L + fields) + (PAST_ENTITY + (long) PAST_FIELD * fields) * entities;
  }

  /** One distinct name of a top-level field. */
  public static long fieldName(String name) {
    return FIELD_NAME + (long) name.length();
  }

  /** How many of the entities that have one field count toward {@link #scatter}. */
  public static int pricedHolders(int holders) {
    return Math.min(holders, MAX_PRICED_HOLDERS);
  }

  /** Fields of too many names to share columns, given the sum of their {@link #pricedHolders}. */
  public static long scatter(int names, long holders, int entities) {
    if (names <= FEW_NAMES) {
      return 0;
    }
    return phasedIn(SCATTERED_FIELD * holders, names, NAMES_OF_WIDE_ENTITY)
        + phasedIn(SCATTERED_ENTITY * Math.min(holders, entities), names, MANY_NAMES);
  }

  /** So that no one name makes the size jump. */
  private static long phasedIn(long price, int names, int inFullAt) {
    return price * (Math.min(names, inFullAt) - FEW_NAMES) / (inFullAt - FEW_NAMES);
  }
}
