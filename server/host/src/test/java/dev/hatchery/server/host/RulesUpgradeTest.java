package dev.hatchery.server.host;

import static dev.hatchery.server.host.TestHost.get;
import static dev.hatchery.server.host.TestHost.hash;
import static dev.hatchery.server.host.TestHost.summary;
import static dev.hatchery.server.host.TestHost.tick;
import static dev.hatchery.server.host.TestHost.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.EngineOptions;
import dev.hatchery.engine.model.RulesVersion;
import dev.hatchery.server.config.ServerLimits;
import dev.hatchery.server.config.Storage;
import dev.hatchery.server.host.history.Verifier;
import dev.hatchery.server.host.log.SummaryCodec;
import dev.hatchery.server.host.model.Moment;
import dev.hatchery.server.host.model.Summary;
import dev.hatchery.server.host.writer.Write;
import dev.hatchery.server.store.FormatOneStore;
import dev.hatchery.server.store.Stores;
import dev.hatchery.server.store.WorldStore;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A world that was logged under rules 1, on a host of today. */
class RulesUpgradeTest {
  private static final int NEWEST = RulesVersion.newest();
  private static final String NAME = FormatOneStore.WORLD;

  @TempDir Path folder;
  private Summary stored;
  private String storedHash;
  private TestHost test;

  @BeforeEach
  void open() {
    Storage storage = FormatOneStore.in(folder);
    try (WorldStore store = Stores.inspect(storage)) {
      stored = SummaryCodec.decode(store.find(NAME).orElseThrow());
      storedHash = verify(store).hash();
    }
    test = new TestHost(storage, ServerLimits.DEFAULTS);
  }

  @AfterEach
  void close() {
    test.close();
  }

  @Test
  void itMovesToTheNewestByOneCommitHoweverOftenItIsLoaded() {
    assertThat(stored.rules()).isEqualTo(1);
    for (Runnable reload : new Runnable[] {() -> {}, test::crashAndRestart, test::restart}) {
      reload.run();

      assertThat(summary(world()).rules()).isEqualTo(NEWEST);
      assertThat(summary(world()).seq()).isEqualTo(stored.seq() + 1);
      assertThat(hash(world())).isEqualTo(storedHash);
    }
  }

  @Test
  void itsHistorySpansBothRules() {
    tick(world(), 5);
    String now = hash(world());
    test.crashAndRestart();

    assertThat(get(world().read(Moment.seq(stored.seq()))).rules()).isEqualTo(1);
    assertThat(hash(world(), Moment.tick(stored.tick()))).isEqualTo(storedHash);
    assertThat(get(world().read(Moment.tick(stored.tick() + 1))).rules()).isEqualTo(NEWEST);
    assertThat(verify(test.store()).hash()).isEqualTo(now);
  }

  @Test
  void aForkOrARewindShowsAnOlderMomentAndGoesOnUnderTheNewest() {
    Moment then = Moment.tick(10);
    String past = hash(world(), then);

    HostedWorld fork = test.fork(NAME, "fork", then);
    write(world(), new Write.Rewind(then.number()));

    for (HostedWorld world : new HostedWorld[] {fork, world()}) {
      assertThat(hash(world)).isEqualTo(past);
      assertThat(summary(world).rules()).isEqualTo(NEWEST);
      tick(world, 3);
    }
    Summary before = summary(world());
    String rewoundHash = hash(world());
    String forkHash = hash(fork);
    test.crashAndRestart();
    assertThat(summary(world())).isEqualTo(before);
    assertThat(verify(test.store()).hash()).isEqualTo(rewoundHash);
    assertThat(hash(test.host.world("fork"))).isEqualTo(forkHash);
  }

  /** An older server must refuse the whole store, rather than hold back each world in it. */
  @Test
  void newRulesComeWithANewFormat() {
    Map<Integer, Integer> newestRulesByFormat = Map.of(1, 1, 2, 2);

    assertThat(newestRulesByFormat).containsEntry(WorldStore.FORMAT, NEWEST);
  }

  private static Verifier.Verdict verify(WorldStore store) {
    return Verifier.verify(store, NAME, EngineOptions.standard()).orElseThrow();
  }

  private HostedWorld world() {
    return test.host.world(NAME);
  }
}
