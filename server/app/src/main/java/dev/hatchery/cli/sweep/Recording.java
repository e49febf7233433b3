package dev.hatchery.cli.sweep;

import dev.hatchery.engine.command.Outcome;
import dev.hatchery.engine.model.WorldDocument;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.ValuePaths;
import dev.hatchery.server.worldfile.WorldFile;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * What one run gave, kept until it is its turn to be written. A worker fills it, and then hands it
 * to the command's thread.
 */
final class Recording implements Run.Listener, Closeable {
  /** Below this many ticks between rows, it is quicker to collect them all and drop most. */
  private static final int SPARSE_TICKS = 16;

  final Trials.Trial trial;

  /** Each is a tick, and a value for each collected path. */
  final Spool rows = new Spool();

  /** Each is a tick, an id, and a value for each field. */
  final Spool entities = new Spool();

  /** Each is a line for standard error. */
  final Spool notes = new Spool();

  final Set<String> warnings = new LinkedHashSet<>();
  @Nullable String failure;
  @Nullable WorldDocument export;

  private final Sampling sampling;
  private final WorldFile source;
  private final LongAdder ticksDone;

  /** Whether rows are taken as ticks are reported, rather than by pausing at each. */
  private final boolean dense;

  private long lastRowTick = -1;

  Recording(Trials.Trial trial, Sampling sampling, WorldFile source, LongAdder ticksDone) {
    this.trial = trial;
    this.sampling = sampling;
    this.source = source;
    this.ticksDone = ticksDone;
    dense = sampling.entities() == null && sampling.every() > 0 && sampling.every() < SPARSE_TICKS;
  }

  /** Takes the run to its end. {@code check} may throw to end it sooner. */
  void record(Run run, Runnable check) {
    long start = run.tick();
    try {
      advance(run, start, check);
    } catch (Run.Failure e) {
      recordLast(run);
      throw e;
    } finally {
      ticksDone.add(sampling.ticks() - (run.tick() - start));
    }
    recordLast(run);
  }

  private void advance(Run run, long start, Runnable check) {
    for (boolean going = true; going && run.tick() - start < sampling.ticks(); ) {
      check.run();
      long before = run.tick();
      long most = sampling.ticks() - (before - start);
      if (!dense && sampling.every() > 0) {
        most = Math.min(most, sampling.every() - before % sampling.every());
      }
      going = run.advance(most, dense ? sampling.collect() : List.of(), this);
      if (!dense && run.tick() > before && sampling.keeps(run.tick())) {
        recordPresent(run);
      }
    }
  }

  private void recordLast(Run run) {
    if (sampling.last() && lastRowTick != run.tick()) {
      recordPresent(run);
    }
  }

  @Override
  public void ticked(long tick, JsonObject resources) {
    ticksDone.increment();
    if (dense && sampling.keeps(tick)) {
      addRow(tick, resources);
    }
  }

  @Override
  public void reported(Run.Notes report) {
    report.logs().stream().flatMap(String::lines).forEach(this::note);
    report.skipped().forEach(fault -> note("skipped: " + source.explain(fault).getMessage()));
    report.truncated().forEach(list -> note("There were more " + list + " than are shown."));
    report.warnings().stream()
        .filter(warning -> warnings.size() < Outcome.MAX_LINES)
        .forEach(warnings::add);
  }

  private void note(String line) {
    notes.add(List.of(line));
  }

  private void recordPresent(Run run) {
    addRow(run.tick(), sampling.collect().isEmpty() ? JsonObject.EMPTY : run.resources());
    if (sampling.entities() != null) {
      List<String> paths = sampling.entityPaths();
      run.entities(
          sampling.entities(),
          entity -> {
            List<@Nullable Object> row = new ArrayList<>(List.of(run.tick(), entity.id()));
            paths.forEach(path -> row.add(Sampling.valueOf(entity, path)));
            entities.add(row);
          });
    }
  }

  private void addRow(long tick, JsonObject resources) {
    List<@Nullable Object> row = new ArrayList<>(List.of(tick));
    sampling.collect().forEach(path -> row.add(ValuePaths.get(resources, path)));
    rows.add(row);
    lastRowTick = tick;
  }

  @Override
  public void close() throws IOException {
    rows.close();
    entities.close();
    notes.close();
  }
}
