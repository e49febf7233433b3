package dev.hatchery.engine;

import dev.hatchery.engine.code.CompiledScripts;
import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.command.Message;
import dev.hatchery.engine.command.Outcome;
import dev.hatchery.engine.command.Result;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.lookup.SnapshotIndexes;
import dev.hatchery.engine.model.Definitions;
import dev.hatchery.engine.model.Limit;
import dev.hatchery.engine.model.Limits;
import dev.hatchery.engine.model.Progress;
import dev.hatchery.engine.model.RulesVersion;
import dev.hatchery.engine.model.Schedule;
import dev.hatchery.engine.model.Settings;
import dev.hatchery.engine.model.SystemStatus;
import dev.hatchery.engine.model.WorldDocument;
import dev.hatchery.engine.run.Program;
import dev.hatchery.engine.run.Report;
import dev.hatchery.engine.run.Runner;
import dev.hatchery.engine.state.Entities;
import dev.hatchery.engine.state.EntityLoader;
import dev.hatchery.engine.state.RecentTicks;
import dev.hatchery.engine.state.WorldState;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.Values;
import dev.hatchery.lua.profile.LineProfile;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One world. It changes only by {@link #apply}, and has no thread or clock of its own: use it from
 * one thread at a time, and give other threads a {@link #snapshot}.
 *
 * <pre>{@code
 * World world = World.create(WorldDocument.named("arena"), EngineOptions.standard());
 * world.apply(new Command.Create(Spawn.of("mov", Map.of("x", 0))));
 * world.apply(new Command.Define(
 *     SystemDef.builder("right").query("mov").script("function(e) e.x += 1 end").build()));
 * world.apply(new Command.Tick(null));
 * Entity moved = world.snapshot().entity(1);
 * }</pre>
 *
 * <p>Every refusal is a {@link HatcheryException}, and leaves the world as it was.
 */
public final class World {
  private final WorldState state;
  private final EngineOptions options;
  private final Runner runner;
  private final CommandExecutor commands;
  private final SnapshotIndexes snapshotIndexes = new SnapshotIndexes();
  private long seq;
  private boolean retired;

  /** Whether a command ended in a way that may have left a script's changes in place. */
  private boolean cutShort;

  private List<Message> sent = List.of();
  private @Nullable Snapshot snapshot;
  private Definitions summed = Definitions.NONE;
  private long definitionsSum = Fingerprint.of(summed);

  private World(
      WorldState state,
      CompiledScripts compiledScripts,
      long seq,
      boolean restoring,
      EngineOptions options) {
    this.state = state;
    this.seq = seq;
    this.options = options;
    Program program =
        new Program(
            state.properties(),
            compiledScripts,
            new Program.Tools(options.natives(), options.pacer(), options.kernels()),
            restoring);
    commands = new CommandExecutor(state, program, options);
    runner = commands.runner;
    runner.use(program);
  }

  /**
   * A new or imported world, under the newest rules. Limits that the document leaves out are the
   * options' defaults. Past the options' maxima a document is refused, but an export has its limits
   * lowered, so that it still opens.
   */
  public static World create(WorldDocument document, EngineOptions options) {
    Limits asked = document.settings().limits();
    if (document.progress() == null) {
      asked.checkWithin(options.maxima());
    } else {
      checkRoomToCount(document.progress());
    }
    Limits limits = asked.over(options.defaults()).cappedAt(options.maxima());
    return load(
        document,
        limits,
        document.progress() == null ? limits : options.maxima(),
        0,
        /* restoring= */ false,
        options);
  }

  /**
   * A counter that passed 2^53 could not be read again. No world runs for long enough to use up the
   * room that this leaves, even with the longest delay of an event. Entities' ids need none, since
   * scripts and documents are refused at their end.
   */
  private static void checkRoomToCount(Progress progress) {
    checkRoomToCount("'tick'", progress.tick());
    checkRoomToCount("'runsSinceTick'", progress.runsSinceTick());
    checkRoomToCount("'nextEventId'", progress.nextEventId());
    progress.events().forEach(event -> checkRoomToCount("an event's 'id'", event.id()));
  }

  private static void checkRoomToCount(String counter, long value) {
    if (value > Values.MAX_EXACT / 2) {
      throw HatcheryException.invalid(
          counter + " must be at most 2^52 in an import, so that the world can count on from it");
    }
  }

  /**
   * A world from a document that a host stored, with its limits and rules as they are, so that the
   * commands logged after it replay. {@link Command.UpgradeRules} then moves it on.
   */
  public static World restore(WorldDocument document, long seq, EngineOptions options) {
    Limits none =
        new Limits(
            Arrays.stream(Limit.values())
                .collect(Collectors.toMap(limit -> limit, limit -> Long.MAX_VALUE)));
    return load(document, document.settings().limits(), none, seq, /* restoring= */ true, options);
  }

  /** An export may be over its own limits, since they can be lowered: it is loaded under others. */
  private static World load(
      WorldDocument document,
      Limits limits,
      Limits whileLoading,
      long seq,
      boolean restoring,
      EngineOptions options) {
    Progress progress = document.progress();
    Settings.Wrap wrap = document.settings().wrap();
    Settings settings =
        document.settings().toBuilder()
            .wrap(wrap.readFrom(document.resources(), progress == null ? Settings.Wrap.NONE : wrap))
            .build();
    int stored = progress == null ? RulesVersion.FIRST : progress.rules();
    WorldState state =
        new WorldState(settings.withLimits(limits), restoring ? stored : RulesVersion.newest());
    state.begin();
    state.grids().declare(document.definitions().grids(), document.resources(), progress != null);
    state.setDefinitions(document.definitions());
    if (progress == null) {
      state.checkSize();
    }
    World world = new World(state, CompiledScripts.EMPTY, seq, restoring, options);
    state.setSettings(settings.withLimits(whileLoading));
    state.setLoadedBytes(world.runner.program().loadedBytes());
    state.checkSize();
    state.setResources(document.resources());
    if (progress == null) {
      DefinitionWriter.all(document.definitions())
          .forEach(definition -> world.runner.program().vet(definition, world.runner.report()));
      new EntityLoader(state, world.runner.entities(), options.pacer()).load(document.entities());
    } else {
      new EntityLoader(
              state,
              new Entities(state, Entities.Initializer.NONE, options.pacer()),
              options.pacer())
          .load(document.entities());
      state.resume(progress);
      state.checkSize();
    }
    RecentTicks.register(state, options.pacer());
    state.setSettings(settings.withLimits(limits));
    state.release();
    return world;
  }

  /** An independent copy that continues as the original would, with its {@code seq} and rules. */
  public static World from(Snapshot snapshot, EngineOptions options) {
    return new World(
        snapshot.thaw(),
        snapshot.compiledScripts(),
        snapshot.seq(),
        /* restoring= */ true,
        options);
  }

  /** A copy whose systems run in the general tier, and count their steps by line. */
  static World profiled(Snapshot snapshot, LineProfile profile, EngineOptions options) {
    World world =
        new World(
            snapshot.thaw(),
            snapshot.compiledScripts().forProfile(profile, options.pacer()),
            snapshot.seq(),
            /* restoring= */ true,
            options.withKernels(false));
    world.runner.reportTo(profile);
    return world;
  }

  /**
   * A copy to stand as a new world under the newest rules, with another seed if one is given, and
   * those resources replaced.
   */
  public static World fork(
      Snapshot snapshot, @Nullable Long seed, JsonObject resources, EngineOptions options) {
    return fork(snapshot, new Variation(seed, resources, JsonObject.EMPTY), options);
  }

  /** A copy to stand as a new world under the newest rules, with those changes. */
  public static World fork(Snapshot snapshot, Variation variation, EngineOptions options) {
    WorldState state = snapshot.thaw();
    variation.applyTo(state);
    return underNewestRules(state, snapshot.compiledScripts(), 0, options);
  }

  /** A fork of a pattern, to stand as one of its rooms. It starts unlocked. */
  public static World room(Snapshot pattern, Variation variation, EngineOptions options) {
    WorldState state = pattern.thaw();
    variation.applyTo(state);
    state.setSettings(state.properties().settings().forRoom());
    state.setLocked(false);
    return underNewestRules(state, pattern.compiledScripts(), 0, options);
  }

  /**
   * The past, as the commit after the present and under the newest rules. Ids given out since are
   * not given out again.
   */
  public static World rewind(Snapshot past, Snapshot present, EngineOptions options) {
    return rewind(past, present, Variation.NONE, /* reuseIds= */ false, options);
  }

  /**
   * The past with those changes, as the commit after the present and under the newest rules.
   *
   * @param reuseIds whether ids given out since are given out again
   */
  public static World rewind(
      Snapshot past,
      Snapshot present,
      Variation variation,
      boolean reuseIds,
      EngineOptions options) {
    WorldState state = past.thaw();
    if (!reuseIds) {
      state.reserveIdsBelow(present.nextId());
    }
    variation.applyTo(state);
    return underNewestRules(state, past.compiledScripts(), present.seq() + 1, options);
  }

  private static World underNewestRules(
      WorldState state, CompiledScripts compiledScripts, long seq, EngineOptions options) {
    state.setRules(RulesVersion.newest());
    World world = new World(state, compiledScripts, seq, /* restoring= */ true, options);
    state.setLoadedBytes(world.runner.program().loadedBytes());
    return world;
  }

  /** Applies the command whole and raises {@link #seq} by one, or throws and changes nothing. */
  public Outcome apply(Command command) {
    checkNotRetired();
    Program program = runner.program();
    long firstEvent = state.properties().nextEventId();
    sent = List.of();
    runner.beginCommand();
    state.begin();
    Result result;
    try {
      try {
        result = commands.execute(command);
      } finally {
        // Before the commit, so that an observer which throws changes nothing either.
        reportPrinted();
      }
      state.release();
      sent = state.takeSent();
    } catch (RuntimeException | Error e) {
      cutShort |= !(e instanceof HatcheryException);
      throw e;
    } finally {
      if (state.depth() > 0) {
        state.rollBackTo(0);
        runner.use(program);
      }
    }
    snapshot = null;
    return runner
        .report()
        .toOutcome(
            tick(),
            ++seq,
            result,
            commands.streamed(command, firstEvent),
            state.properties().stopping());
  }

  /** Runs a tick and undoes it. The systems keep their compiled code, and a record of the run. */
  void rehearse(Command.Tick tick) {
    Program program = runner.program();
    runner.beginCommand();
    state.begin();
    try {
      commands.execute(tick);
    } finally {
      state.rollBackTo(0);
      runner.use(program);
    }
  }

  WorldObserver observer() {
    return commands.observer;
  }

  Runner runner() {
    return runner;
  }

  /** Begins a commit that a {@link DriverScript} makes by itself. It cannot be undone. */
  void beginDriven() {
    runner.beginCommand();
    state.begin();
  }

  void commitDriven() {
    state.release();
    sent = state.takeSent();
    snapshot = null;
    seq++;
    reportPrinted();
  }

  void reportPrinted() {
    for (Report.Line line : runner.report().lines()) {
      observer().printed(tick(), line.system(), line.text());
    }
  }

  /**
   * The world as it is now, for any thread and for good. Taking one is cheap, but each column that
   * is written afterwards is then copied rather than reused.
   */
  public Snapshot snapshot() {
    if (snapshot == null) {
      snapshotIndexes.trim(state.properties().tick());
      snapshot =
          new Snapshot(
              state.store().freeze(),
              state.freezeProperties(),
              runner.program().compiledScripts(),
              snapshotIndexes,
              seq,
              options.pacer());
    }
    return snapshot;
  }

  /**
   * A short checksum to log beside a command, and to compare when it is replayed. It takes
   * microseconds at any size, since it covers only a sample of the entities and of large values,
   * which changes with the {@link #seq}. Unlike {@link Snapshot#hash} it also covers the next id,
   * the definitions and pending removals. It is the same on every machine and in later releases.
   */
  @SuppressWarnings("ReferenceEquality") // Comparing them would cost as much as summing them.
  public String fingerprint() {
    if (summed != definitions()) {
      summed = definitions();
      definitionsSum = Fingerprint.of(summed);
    }
    return Fingerprint.of(state.store(), state.properties(), definitionsSum, seq);
  }

  /** Tells that observer of what happens from now on, in place of any other. */
  public void observe(WorldObserver newObserver) {
    commands.observer = newObserver;
  }

  public long tick() {
    return state.properties().tick();
  }

  public long seq() {
    return seq;
  }

  /** The number of the rules that it runs under; see {@link RulesVersion}. */
  public int rules() {
    return state.properties().rules();
  }

  public long entityCount() {
    return state.store().liveCount();
  }

  /** The size that {@link Limit#WORLD_BYTES} bounds: a fixed estimate, the same on every JVM. */
  public long bytes() {
    return state.bytes();
  }

  public Settings settings() {
    return state.properties().settings();
  }

  public Definitions definitions() {
    return state.properties().definitions();
  }

  public JsonObject resources() {
    return state.properties().resources();
  }

  public @Nullable Object resource(String name) {
    return state.properties().resources().get(name);
  }

  /** Whether the event of that id has yet to be handled or dropped. */
  public boolean isPending(long event) {
    return state.properties().events().find(event) != null;
  }

  /** What the latest command sent to other worlds, in order. Only a host delivers it. */
  public List<Message> sent() {
    return sent;
  }

  /** The subjects that have joined and not left. */
  public Set<String> players() {
    return state.properties().players();
  }

  /** What a script last gave to {@code world.lock}. It is for a host to act on. */
  public boolean locked() {
    return state.properties().locked();
  }

  /**
   * Whether a script called {@code world.close()} in the latest command. That too is for a host.
   */
  public boolean askedToClose() {
    return state.properties().closing();
  }

  /** Every system, in run order. */
  public List<SystemStatus> systems() {
    checkNotRetired();
    return runner.statuses();
  }

  public SystemStatus system(String name) {
    checkNotRetired();
    return runner.status(name);
  }

  public Schedule schedule() {
    checkNotRetired();
    return runner.program().schedule();
  }

  /**
   * Internal, and no part of the API: says, between commands, that the world will not run again, so
   * that the next fork of its source can take over its loaded scripts and their specialized code.
   * This is optional, and only saves that fork time. Its state can still be read, but {@link
   * #apply} and questions about its systems then throw {@link IllegalStateException}.
   */
  public void retire() {
    if (!retired && !cutShort) {
      runner.program().retire();
    }
    retired = true;
  }

  private void checkNotRetired() {
    if (retired) {
      throw new IllegalStateException("the world has been retired");
    }
  }
}
