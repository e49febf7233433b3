package dev.hatchery.server.host;

import static dev.hatchery.server.host.TestHost.ANN;
import static dev.hatchery.server.host.TestHost.eventually;
import static dev.hatchery.server.host.TestHost.get;
import static dev.hatchery.server.host.TestHost.tick;
import static dev.hatchery.server.host.TestHost.ticksOf;
import static dev.hatchery.server.host.TestHost.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.model.Event;
import dev.hatchery.server.config.Limit;
import dev.hatchery.server.config.ServerLimits;
import dev.hatchery.server.host.model.TickResult;
import dev.hatchery.server.host.writer.Write;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A world learns that a player has left, even if it could not be told at the time. */
class PresenceTest {
  @Test
  void afterItsMailboxWasFull() {
    Hook hook = new Hook();
    try (TestHost test = new TestHost(hook, ServerLimits.DEFAULTS.with(Limit.MAX_MAILBOX, 2))) {
      HostedWorld world = test.create("a", Hook.WORLD);
      CompletableFuture<Boolean> entered = new CompletableFuture<>();
      CompletableFuture<Boolean> released = new CompletableFuture<>();
      hook.action =
          () -> {
            entered.complete(true);
            get(released);
          };
      CompletableFuture<TickResult> held = world.submit(ticksOf(1), ANN);
      get(entered);

      world.setPresent("bob", true);
      world.setPresent("bob", false);
      released.complete(true);
      get(held);

      eventually(() -> get(world.read()).events().size() == 2);
      assertThat(get(world.read()).events())
          .extracting(Event::name)
          .containsExactly("player.joined", "player.left");
    }
  }

  @Test
  void afterTheServerWasTooFullForTheEvent() {
    try (TestHost test = new TestHost(Limit.MAX_TOTAL_BYTES, 20_000)) {
      HostedWorld world = test.create("a", "");
      world.setPresent("bob", true);
      Write.Apply event = new Write.Apply(new Command.PostEvent("e", null, null));
      assertThatThrownBy(
              () -> {
                for (int i = 0; i < 1000; i++) {
                  write(world, event);
                }
              })
          .hasMessageContaining("--max-total-bytes");

      world.setPresent("bob", false);
      get(world.systems());
      assertThat(get(world.read()).players()).containsExactly("bob");
      tick(world, 1);

      eventually(() -> get(world.read()).players().isEmpty());
    }
  }
}
