package dev.hatchery.engine.site;

import dev.hatchery.engine.jit.OutOfLine;
import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.FieldType;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.script.WorldAccess;
import dev.hatchery.engine.storage.ArchetypeTable.Edge;
import dev.hatchery.engine.storage.Rows;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A constant list of tags, or a component of type tag that is used as a field. The code counts
 * looking a list up at each use.
 */
public final class TagSite extends Site {
  private static final int REMEMBERED = 64;
  private static final @Nullable Edge[] NO_EDGES = new Edge[2 * REMEMBERED];

  private final String list;

  /** The tag of the component, which needs no parsing; null for a list. */
  private final @Nullable Tags declared;

  /** What adding or removing the list costs, apart from the entity's own tags. */
  private long stepsToRetag;

  /** Whether any of its tags is a component that holds a value, which no edge adds or removes. */
  private boolean holdsValues;

  /** A direct-mapped cache of where this run's changes led. */
  private @Nullable Edge[] edges = NO_EDGES;

  /** Null until this run has paid for parsing it. */
  private @Nullable Tags tags;

  /**
   * A direct-mapped cache of an archetype's number, doubled, plus one if it has the tags. It
   * outlasts runs, since even one call in each would cost a loop its registers.
   */
  private final int[] verdicts = IntStream.generate(() -> -1).limit(REMEMBERED).toArray();

  /** What each of those numbers meant. */
  private final @Nullable Tags[] decidedFor = new Tags[REMEMBERED];

  private boolean anyDecided;
  private boolean asked;

  public TagSite(String list) {
    this.list = list;
    declared = null;
  }

  public TagSite(ComponentDef component) {
    list = component.name();
    declared = component.tag();
  }

  @Override
  void begin(WorldAccess access) {
    super.begin(access);
    tags = declared;
    edges = NO_EDGES;
    asked = false;
    for (int place = 0; anyDecided && place < REMEMBERED; place++) {
      if (verdicts[place] >= 0
          && !Objects.equals(access.store.tagSet(verdicts[place] >> 1), decidedFor[place])) {
        verdicts[place] = -1;
      }
    }
  }

  @Override
  void end() {
    super.end();
    edges = NO_EDGES;
  }

  /**
   * Pays for parsing the list, if only the verdicts have answered so far. It must come before the
   * call ends, and before a nested run, which would otherwise be the one to pay.
   */
  void settle() {
    if (asked && tags == null) {
      parse();
    }
  }

  /** Takes any row, or none. */
  public boolean has(int row, int guess) {
    int archetype = row == Rows.NONE ? 0 : world.store.archetype(row);
    int verdict = verdict(archetype);
    return verdict >>> 1 == 0 ? verdict != 0 : decide(row, archetype, guess);
  }

  /**
   * 1 if that archetype is known to have the tags, 0 if it is known not to, or any other number.
   */
  public int verdict(int archetype) {
    asked = true;
    return verdicts[archetype & (REMEMBERED - 1)] ^ (2 * archetype);
  }

  private boolean decide(int row, int archetype, int guess) {
    Tags one = tags();
    Checks.require(one.size() == 1, guess);
    boolean has = row != Rows.NONE && world.store.tags(row).containsAll(one);
    verdicts[archetype & (REMEMBERED - 1)] = 2 * archetype + (has ? 1 : 0);
    decidedFor[archetype & (REMEMBERED - 1)] = world.store.tagSet(archetype);
    anyDecided = true;
    return has;
  }

  /** Takes any row, or none. */
  public void retag(int row, boolean adds) {
    int archetype = row == Rows.NONE ? 0 : world.store.archetype(row);
    Edge edge = edges[place(archetype, adds)];
    if (edge == null || edge.from != archetype) {
      OutOfLine.run(() -> retagAnew(row, adds));
    } else {
      world.lua.charge(stepsToRetag + (long) WorldCosts.RETAG_PER_TAG * edge.tagsBefore);
      world.retag(row, edge);
    }
  }

  private void retagAnew(int row, boolean adds) {
    Tags change = tags();
    if (row != Rows.NONE && world.store.isLive(row)) {
      if (!holdsValues) {
        remember(row, adds);
      }
      world.retag(row, change, adds);
    }
  }

  /** Assigns to the component's field. */
  public void assign(int row, boolean truth) {
    if (!world.store.isLive(row) || world.mayBeWide(row)) {
      world.handle(row, Tags.NONE).setField(list, truth);
      return;
    }
    int archetype = world.store.archetype(row);
    Edge edge = edges[place(archetype, truth)];
    world.lua.charge(WorldCosts.WRITE_FIELD);
    world.retag(row, edge != null && edge.from == archetype ? edge : remember(row, truth));
  }

  private Edge remember(int liveRow, boolean adds) {
    Edge edge = world.store.edge(liveRow, tags(), adds);
    if (edges == NO_EDGES) {
      edges = NO_EDGES.clone();
    }
    edges[place(edge.from, adds)] = edge;
    return edge;
  }

  private static int place(int archetype, boolean adds) {
    return (2 * archetype + (adds ? 1 : 0)) & (2 * REMEMBERED - 1);
  }

  public Tags tags() {
    return tags != null ? tags : parse();
  }

  private Tags parse() {
    world.lua.charge(-(list.length() / WorldCosts.LOOKUP_CHARS_PER_STEP));
    Tags parsed = world.tags(list);
    tags = parsed;
    stepsToRetag = WorldCosts.retag(parsed.size());
    holdsValues = false;
    for (String tag : parsed) {
      ComponentDef component = world.state.properties().components().get(tag);
      stepsToRetag += component == null ? 0 : WorldCosts.RETAG_PER_COMPONENT;
      holdsValues |= component != null && component.type() != FieldType.TAG;
    }
    return parsed;
  }
}
