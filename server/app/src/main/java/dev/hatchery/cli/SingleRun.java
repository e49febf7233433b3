package dev.hatchery.cli;

import dev.hatchery.cli.sweep.CsvTable;
import dev.hatchery.cli.sweep.SweepReport;
import dev.hatchery.engine.EngineOptions;
import dev.hatchery.engine.World;
import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.command.Outcome;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.model.WorldDocument;
import dev.hatchery.engine.value.ValuePaths;
import dev.hatchery.lua.runtime.LuaThreads;
import dev.hatchery.server.worldfile.Fault;
import dev.hatchery.server.worldfile.WorldFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One run in this process. Unlike a sweep's, it shows what scripts print as they print it. */
record SingleRun(WorldFile source, long ticks, List<String> collect, ProgressLine progress) {
  /** Prints the export, unless the table of what is collected takes its place. */
  void run(@Nullable Long seed, EngineOptions engine, @Nullable Path csv, PrintWriter out) {
    // On any other thread, each deep call of a script would have to move to one of these.
    LuaThreads.call(() -> runHere(seed, engine, csv, out));
  }

  private World runHere(
      @Nullable Long seed, EngineOptions engine, @Nullable Path csv, PrintWriter out) {
    WorldDocument document = source.document();
    try {
      World world =
          World.create(
              seed == null ? document : document.withSettings(document.settings().withSeed(seed)),
              engine);
      if (collect.isEmpty()) {
        tick(world, null);
      } else {
        tickAndCollect(world, new CsvTable(List.of("tick"), collect, csv, out));
      }
      if (collect.isEmpty() || csv != null) {
        SweepReport.printExport(world.snapshot().toDocument(document.name()), out);
      }
      return world;
    } catch (HatcheryException e) {
      throw source.explain(Fault.of(e.problem()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** If a tick fails, the rows of the ticks before it are still written. */
  private void tickAndCollect(World world, CsvTable rows) throws IOException {
    try (rows) {
      tick(world, rows);
    }
    rows.neverSeen()
        .forEach(path -> progress.note(SweepReport.neverCollected(path, world.resources())));
  }

  private void tick(World world, @Nullable CsvTable rows) {
    try {
      List<String> warned = List.of();
      for (long done = 1; done <= ticks; done++) {
        Outcome outcome = world.apply(new Command.Tick(null));
        printNotes(outcome);
        if (!outcome.warnings().isEmpty() && !outcome.warnings().equals(warned)) {
          warned = outcome.warnings();
          warned.forEach(warning -> progress.note("warning: " + warning));
        }
        if (rows != null) {
          List<@Nullable Object> values = new ArrayList<>();
          collect.forEach(path -> values.add(ValuePaths.get(world.resources(), path)));
          rows.add(List.of(Long.toString(outcome.tick())), values);
        }
        progress.show(done, ticks, world.entityCount());
        if (outcome.stop()) {
          return;
        }
      }
    } finally {
      progress.clear();
    }
  }

  private void printNotes(Outcome outcome) {
    outcome.logs().stream().flatMap(String::lines).forEach(progress::note);
    outcome
        .errors()
        .forEach(p -> progress.note("skipped: " + source.explain(Fault.of(p)).getMessage()));
    outcome
        .truncated()
        .forEach(list -> progress.note("There were more " + list + " than are shown."));
  }
}
