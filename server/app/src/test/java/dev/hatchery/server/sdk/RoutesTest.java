package dev.hatchery.server.sdk;

import static dev.hatchery.server.socket.Rig.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.hatchery.client.AccessDeniedException;
import dev.hatchery.client.Applied;
import dev.hatchery.client.Archetype;
import dev.hatchery.client.Batch;
import dev.hatchery.client.BatchResult;
import dev.hatchery.client.ConflictException;
import dev.hatchery.client.Diff;
import dev.hatchery.client.Entity;
import dev.hatchery.client.FieldChange;
import dev.hatchery.client.Fork;
import dev.hatchery.client.Grant;
import dev.hatchery.client.Hatchery;
import dev.hatchery.client.InvalidRequestException;
import dev.hatchery.client.Kind;
import dev.hatchery.client.LogLine;
import dev.hatchery.client.Mirror;
import dev.hatchery.client.NotFoundException;
import dev.hatchery.client.Page;
import dev.hatchery.client.PendingEvent;
import dev.hatchery.client.Problem;
import dev.hatchery.client.ProblemException;
import dev.hatchery.client.Query;
import dev.hatchery.client.ScriptException;
import dev.hatchery.client.Spawn;
import dev.hatchery.client.Subscription;
import dev.hatchery.client.SystemSpec;
import dev.hatchery.client.Ticks;
import dev.hatchery.client.World;
import dev.hatchery.client.WorldStream;
import dev.hatchery.client.WorldSummary;
import dev.hatchery.server.HatcheryServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every call of the SDK against a real server, started as users start one. */
class RoutesTest {
  @AutoClose static final HatcheryServer SERVER = HatcheryServer.inMemory();
  private static final AtomicInteger WORLDS = new AtomicInteger();

  @AutoClose final Hatchery hatchery = Hatchery.connect(SERVER.url());
  private final World world = hatchery.createWorld("wörld-" + WORLDS.incrementAndGet());

  record Body(double x, double y) {}

  record Cell(int x) {}

  private long mover() {
    world.system("right", "red,mov", "function(e) e.x = (e.x + 1) % 128 world.res.x = e.x end");
    return world.spawn("red,mov", new Body(64, 90));
  }

  @Test
  void recordsGoInAndComeOutOfAMirror() {
    long id = mover();
    try (Mirror mirror = world.mirror("mov")) {
      world.tick(10);

      assertThat(mirror.awaitTick(10).get(id).as(Body.class)).isEqualTo(new Body(74, 90));
    }
  }

  @Test
  void entities() {
    world.define(Kind.TEMPLATE, "orc", json("{tags: 'enemy', data: {hp: 9}}"));
    Entity orc =
        world.spawn(Spawn.template("orc").tags("big").data(new Body(1.5, 2)).groups("north", 2));
    long id = orc.id();

    assertThat(world.get(id)).isEqualTo(orc);
    assertThat(orc.groups()).containsExactlyInAnyOrder("north", 2L);
    assertThatThrownBy(() -> orc.as(Cell.class)).isInstanceOf(IllegalArgumentException.class);
    assertThat(world.spawn(Spawn.prototype(id)).data()).isEqualTo(orc.data());
    assertThat(world.update(id, json("{hp: null, x: 3}")).data()).isEqualTo(json("{x: 3, y: 2}"));
    assertThat(world.tag(id, "a b").has("b")).isTrue();
    assertThat(world.untag(id, "a").tags()).containsExactly("b", "big", "enemy");
    assertThat(world.retag(id, "c", "b,big").tags()).containsExactly("c", "enemy");
    world.delete(id);
    assertThatThrownBy(() -> world.get(id)).isInstanceOf(NotFoundException.class);
    assertThat(world.archetypes()).containsExactly(new Archetype(List.of("big", "enemy"), 1));
  }

  @Test
  void referencesAreIdsAndAMirrorSeesWhatADeleteDoesToThem() {
    record Item(long owner, List<Long> seenBy) {}
    world.define(Kind.COMPONENT, "owner", Map.of("type", "entity", "onDelete", "cascade"));
    world.define(Kind.COMPONENT, "seenBy", Map.of("type", "entities"));
    long ann = world.spawn("hero", Map.of());
    long bob = world.spawn("hero", Map.of());
    world.spawn("item", new Item(ann, List.of()));
    long kept = world.spawn("item", new Item(bob, List.of(ann, bob)));
    try (Mirror mirror = world.mirror("item")) {
      world.delete(ann);

      assertThat(mirror.awaitSeq(world.summary().seq()).entities())
          .containsExactly(world.get(kept));
      assertThat(world.get(kept).as(Item.class)).isEqualTo(new Item(bob, List.of(bob)));
      assertThatThrownBy(() -> world.update(kept, Map.of("owner", ann)))
          .hasMessageContaining("is deleted");
    }
  }

  @Test
  void batchesAndListings() {
    Query low = Query.of("a").where("e.id <= 2");
    BatchResult result =
        world.batch(
            new Batch()
                .spawn(Spawn.tagged("a").data(new Body(0, 0)), 2500)
                .update(low, Map.of("x", 1))
                .update(3, Map.of("x", 2))
                .tag(low, "t")
                .untag(1, "t")
                .tag(4, "u")
                .untag(Query.of("u"), "u")
                .group(low, "g")
                .ungroup(2, "g")
                .group(5, 7)
                .ungroup(Query.of("none"), 7)
                .enableGroups("on", "g", 7)
                .delete(6)
                .delete(Query.all().where("e.id == 7"))
                .setResource("r", List.of(1))
                .emit("e", Map.of())
                .expect(3, "e.x == 2"));

    assertThat(result.ids()).hasSize(2500);
    assertThat(result.results().get(1).count()).isEqualTo(2);
    assertThat(world.entities("a").count()).isEqualTo(world.count("")).isEqualTo(2498);
    assertThat(world.entities("on|t").map(Entity::id)).containsExactly(1L, 2L, 5L);
    assertThat(world.count(low.fields("x"))).isEqualTo(2);
    Page page = world.page(low.fields("x"), 0, 1);
    assertThat(page.entities().get(0).data()).isEqualTo(json("{x: 1}"));
    assertThat(page.next()).isEqualTo(1);
  }

  @Test
  void definitions() {
    String script = "function() end";
    world.system(
        "late", SystemSpec.script(script).stage("post").every(2).enabled(false).skipOnError());
    world.system(
        "pairs", SystemSpec.script(script).query("a").combine(2).within(3).skipEntityOnError());
    world.system("hits", SystemSpec.script(script).query("a").against("b").before("pairs"));
    world.define(Kind.SYSTEM, "reacts", SystemSpec.script(script).on("x", "y").after("pairs"));
    world.define(Kind.MODULE, "m", Map.of("script", "return {}"));

    assertThat(world.definitions(Kind.SYSTEM).keySet())
        .containsExactly("hits", "pairs", "reacts", "late");
    assertThat(world.definition(Kind.SYSTEM, "late").path("onError").asText()).isEqualTo("skip");
    assertThat(world.schedule().toString()).contains("pairs");
    assertThatThrownBy(() -> world.system("n", SystemSpec.plugin("absent")))
        .isInstanceOf(ProblemException.class)
        .hasMessageContaining("absent");
    world.undefine(Kind.MODULE, "m");
    assertThat(world.definitions(Kind.MODULE)).isEmpty();

    Applied applied = world.apply(json("{views: {v: {query: ''}}}"));
    assertThat(applied.added()).containsExactly("views/v");
    assertThat(applied.removed()).hasSize(4);
  }

  @Test
  void resourcesAndEvents() {
    world.setResource("home", new Body(1, 2));
    world.emit("jump", new Cell(3));

    assertThat(world.resource("home", Body.class)).isEqualTo(new Body(1, 2));
    assertThat(world.pendingEvents())
        .containsExactly(new PendingEvent("jump", json("{x: 3}"), null));
    assertThat(world.resources()).containsOnlyKeys("home");
    world.deleteResource("home");
    world.clearEvents();
    assertThat(world.resources()).isEmpty();
    assertThat(world.pendingEvents()).isEmpty();
  }

  @Test
  void aPendingEventSaysWhetherItIsACall() {
    try (WorldStream stream = world.stream()) {
      var unanswered = stream.call("ask", 1);
      stream.emit("tell", 2).join();

      assertThat(unanswered).isNotDone();
      assertThat(world.pendingEvents()).extracting(PendingEvent::call).containsExactly(true, false);
    }
  }

  @Test
  void aNewWorldHasTheWarningsOfItsDocument() {
    Map<String, String> system =
        Map.of("name", "s", "script", "function() world.count('a', 1) end");
    World created = hatchery.createWorld(Map.of("name", "warned", "systems", List.of(system)));

    assertThat(created.creationWarnings()).singleElement().asString().contains("world.count");
    assertThat(world.creationWarnings()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFailedTickReportsThoseBeforeIt(boolean onStream) {
    String script = "function() world.res.n += 1 print(world.res.n) assert(world.res.n < 3) end";
    world.system("count", SystemSpec.script(script));
    Batch ops = new Batch().spawn("a", Map.of()).setResource("n", 0);
    Ticks ticks = Ticks.count(5).ops(ops).collect("n");

    try (WorldStream stream = world.stream()) {
      assertThat(onStream ? stream.tick(ticks) : world.async().tick(ticks))
          .failsWithin(Duration.ofMinutes(1))
          .withThrowableThat()
          .havingCause()
          .isInstanceOfSatisfying(
              ScriptException.class,
              failure -> {
                assertThat(failure.rows())
                    .containsExactly(json("{tick: 1, n: 1}"), json("{tick: 2, n: 2}"));
                assertThat(failure.logs()).containsExactly("1", "2");
                assertThat(failure.results().get(0).ids()).containsExactly(1L);
              });
    }
  }

  @Test
  void running() {
    mover();
    world.system("say", SystemSpec.script("function(dt) print(dt) end").stage("manual"));

    assertThat(world.tick(Ticks.count(2).dt(0.5).collect("x")).rows())
        .containsExactly(json("{tick: 1, x: 65}"), json("{tick: 2, x: 66}"));
    assertThat(world.run("say", 0.25).logs()).containsExactly("0.25");
    assertThat(world.run("say").tick()).isEqualTo(2);
    assertThat(world.log(1))
        .extracting(LogLine::number, LogLine::system)
        .containsExactly(tuple(2L, "say"));
    assertThat(world.eval("local a, b = ... return {x = a.x + b}", new Cell(1), 2).as(Cell.class))
        .isEqualTo(new Cell(3));
    assertThat(world.eval("").result().isNull()).isTrue();

    assertThat(world.start(200).hz()).isEqualTo(200);
    await().until(() -> world.summary().tick() > 5);
    assertThat(world.stop().running()).isFalse();
    assertThat(world.start().running()).isTrue();
    world.stop();
  }

  @Test
  void failuresCarryTheirPlace() {
    long id = world.spawn("a", Map.of());
    world.system("bad", "a", "function(e)\n e.x = e.x + 1 end");

    Problem problem = catchThrowableOfType(ScriptException.class, world::tick).problem();

    assertThat(problem)
        .extracting(Problem::system, Problem::line, Problem::entity)
        .containsExactly("bad", 2, id);
    assertThat(world.summary().lastError().detail()).isEqualTo(problem.detail());
    assertThat(
            catchThrowableOfType(
                    InvalidRequestException.class, () -> world.spawn("a", new Body(Double.NaN, 0)))
                .problem()
                .field())
        .endsWith("x");
    assertThatThrownBy(() -> hatchery.createWorld(world.name()))
        .isInstanceOf(ConflictException.class);
  }

  @Test
  void thePast() {
    long id = mover();
    long seq = world.tick().seq();
    world.tick(3);

    assertThat(world.at(2).get(id).number("x")).isEqualTo(66);
    assertThat(world.atSeq(seq).resource("x", Integer.class)).isEqualTo(65);
    assertThat(world.diff(1, 2).changed())
        .containsExactly(new Diff.Change(id, null, null, Map.of("x", json("66")), List.of()));
    assertThat(world.diffSince(0).entered()).hasSize(1);
    assertThat(world.history(id, "x", 1, 2).changes())
        .containsExactly(new FieldChange(2, "system:right", "x", json("65"), json("66")));
    assertThat(world.history(id).changes()).hasSizeGreaterThanOrEqualTo(4);

    World fork =
        world.fork(Fork.named(world.name() + "-2").at(2).seed(5).resources(Map.of("extra", 1)));
    assertThat(world.rewind(2).tick()).isEqualTo(2);
    assertThat(fork.diffAgainst(world.name()))
        .isEqualTo(new Diff(List.of(), List.of(), List.of(), Map.of("extra", json("1"))));
  }

  @Test
  void dryRunsChangeNothing() {
    long id = mover();
    String hash = world.hash();
    World trial = world.dryRun();

    assertThat(trial.tick(3).diff().resources()).containsEntry("x", json("67"));
    assertThat(trial.run("right").diff().changed()).hasSize(1);
    assertThat(trial.eval("world.del(1)").diff().left()).containsExactly(id);
    assertThat(trial.batch(new Batch().delete(id)).diff().left()).containsExactly(id);
    assertThat(trial.system("right", "mov", "function(e) world.del(e) end").at("/diff/left"))
        .hasSize(1);
    assertThat(trial.apply(Map.of()).removed()).containsExactly("systems/right");
    assertThat(world.hash()).isEqualTo(hash);
    assertThat(world.definitions(Kind.SYSTEM)).containsOnlyKeys("right");
  }

  @Test
  void dryRunsListTheEventsThatTheyWouldLeave() {
    world.system("ring", SystemSpec.script("function() world.emit('bell', 1) end"));
    World trial = world.dryRun();

    assertThat(
            List.of(
                trial.tick().events(),
                trial.run("ring").events(),
                trial.eval("world.emit('bell', 1)").events(),
                trial.batch(new Batch().emit("bell", 1)).events()))
        .containsOnly(List.of(new PendingEvent("bell", json("1"), null)));
    assertThat(world.tick().events()).isEmpty();
  }

  @Test
  void aSystemCanFailTheTickInAWorldThatSkipsErrors() {
    SystemSpec bad = SystemSpec.script("function() error('no') end");
    world.apply(json("{onError: 'skip'}"));
    world.system("bad", bad);
    assertThat(world.tick().errors()).hasSize(1);

    world.system("bad", bad.failOnError());
    assertThatThrownBy(world::tick).isInstanceOf(ScriptException.class);
  }

  @Test
  void aForkCanStartBetweenTicks() {
    long seq = world.batch(new Batch().spawn("a", Map.of())).seq();
    world.spawn("a", Map.of());

    assertThat(world.fork(Fork.named(world.name() + "-2").atSeq(seq)).count("a")).isEqualTo(1);
  }

  @Test
  void aMirrorCanFollowSeveralCentres() {
    for (int x : new int[] {0, 1, 50, 51, 100, 101}) {
      world.spawn(x % 2 == 0 ? "scout" : "tree", new Body(x, 0));
    }
    Query scouts = Query.of("scout").where("e.x < 99");

    try (Mirror mirror = world.mirror(Subscription.to("tree").nearAny(2, scouts))) {
      assertThat(mirror.frame().entities())
          .map(tree -> tree.number("x"))
          .containsExactly(1.0, 51.0);
    }
  }

  @Test
  void exportsComeBackAsTheSameWorld(@TempDir Path folder) throws IOException {
    mover();
    world.tick(2);
    String hash = world.hash();
    Path file = folder.resolve("a world.json");
    world.export(file);
    assertThat(json(Files.readString(file))).isEqualTo(world.export());

    world.deleteWorld();
    assertThat(hatchery.worlds()).extracting(WorldSummary::name).doesNotContain(world.name());

    assertThat(hatchery.createWorld(file).hash()).isEqualTo(hash);
  }

  @Test
  void tokensAndBars() {
    String subject = "team/ada lovelace";
    try (Hatchery reader =
        Hatchery.builder()
            .address(SERVER.url())
            .token(hatchery.mintToken(Grant.reader(subject, world.name())))
            .build()) {
      World seen = reader.world(world.name());
      assertThatThrownBy(seen::tick).isInstanceOf(AccessDeniedException.class);

      world.bar(subject);
      hatchery.bar(subject);
      assertThat(world.barred()).isEqualTo(hatchery.barred()).containsExactly(subject);
      world.unbar(subject);
      assertThatThrownBy(seen::summary).isInstanceOf(AccessDeniedException.class);
      hatchery.unbar(subject);
      assertThat(seen.summary().name()).isEqualTo(world.name());
    }
  }

  @Test
  void theServerItself() {
    assertThat(List.of(hatchery.isAlive(), hatchery.isReady())).containsOnly(true);
    assertThat(hatchery.metrics()).contains("hatchery_sockets");
    assertThat(hatchery.openApi()).contains("openapi:");
  }

  @Test
  void futuresChainAndTheirCallbacksMayBlock() {
    long count =
        hatchery
            .async()
            .createWorld(world.name() + "-async")
            .thenCompose(
                created ->
                    created.spawn("a", Map.of()).thenApply(id -> created.blocking().count("a")))
            .join();

    assertThat(count).isEqualTo(1);
  }
}
