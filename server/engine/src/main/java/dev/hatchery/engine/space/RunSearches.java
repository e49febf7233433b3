package dev.hatchery.engine.space;

import dev.hatchery.engine.jit.OutOfLine;
import dev.hatchery.engine.state.WorldState;
import org.jspecify.annotations.Nullable;

/**
 * What one run of a script, and the runs nested in it, search in: the positions of each one's
 * start, and the live ones, which they share. Owned by the writer.
 */
public final class RunSearches {
  private final WorldState state;
  private final PositionIndex positions;
  private @Nullable Geometry geometry;
  private @Nullable Searcher start;
  private @Nullable LiveSearcher live;
  private boolean startSkipped;
  private boolean searchedStart;
  private boolean searchedLive;

  public RunSearches(WorldState state, PositionIndex positions) {
    this.state = state;
    this.positions = positions;
  }

  public Geometry geometry() {
    if (geometry == null) {
      geometry = OutOfLine.get(() -> positions.geometry(state.properties().settings()));
    }
    return geometry;
  }

  /** The positions of the innermost run's start, if they have been noted. */
  public @Nullable Searcher start() {
    return start;
  }

  /** Takes null as a run begins, and the outer run's when it ends. */
  public void setStart(@Nullable Searcher noted) {
    start = noted;
  }

  /** Takes the present positions as those of the start. */
  public Searcher noteStart() {
    start = new Searcher(positions, state.store().freeze(), geometry(), state.properties().rules());
    return start;
  }

  /**
   * Says that the run should have noted its positions, and has not. It must be undone if {@link
   * #searchedStart}.
   */
  public void skipStart() {
    startSkipped = true;
  }

  public boolean isStartSkipped() {
    return startSkipped;
  }

  /** Hears that a search needs the positions of a run's start. */
  public void searchStart() {
    searchedStart = true;
  }

  public boolean searchedStart() {
    return searchedStart;
  }

  /** Null unless it has been opened. */
  public @Nullable LiveSearcher live() {
    return live;
  }

  public LiveSearcher openLive() {
    searchedLive = true;
    live = OutOfLine.get(() -> new LiveSearcher(state.store(), geometry(), positions));
    return live;
  }

  public void closeLive() {
    if (live != null) {
      live.close();
      live = null;
    }
  }

  public boolean searchedLive() {
    return searchedLive;
  }
}
