package dev.hatchery.engine.site;

import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.script.WorldAccess;
import dev.hatchery.engine.storage.Rows;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A constant list of tags. The code counts looking it up at each use. */
public final class TagSite extends Site {
  private static final int REMEMBERED = 64;

  private final String list;

  /** Null until this run has paid for parsing it. */
  private @Nullable Tags tags;

  /** A direct-mapped cache of an archetype's number, doubled, plus one if it has the tags. */
  private final int[] verdicts = new int[REMEMBERED];

  public TagSite(String list) {
    this.list = list;
  }

  @Override
  void begin(WorldAccess access) {
    super.begin(access);
    tags = null;
    Arrays.fill(verdicts, -1);
  }

  /** Takes any row, or none. */
  public boolean has(int row, int guess) {
    int archetype = row == Rows.NONE ? 0 : world.store.archetype(row);
    int verdict = verdicts[archetype & (REMEMBERED - 1)];
    return verdict >> 1 == archetype ? (verdict & 1) != 0 : decide(row, archetype, guess);
  }

  private boolean decide(int row, int archetype, int guess) {
    Tags one = tags();
    Checks.require(one.size() == 1, guess);
    boolean has = row != Rows.NONE && world.store.tags(row).containsAll(one);
    verdicts[archetype & (REMEMBERED - 1)] = 2 * archetype + (has ? 1 : 0);
    return has;
  }

  public void retag(int liveRowOrNone, boolean adds) {
    Tags change = tags();
    if (liveRowOrNone != Rows.NONE) {
      world.retag(liveRowOrNone, change, adds);
    }
  }

  private Tags tags() {
    if (tags == null) {
      world.lua.charge(-(list.length() / WorldCosts.LOOKUP_CHARS_PER_STEP));
      tags = world.tags(list);
    }
    return tags;
  }
}
