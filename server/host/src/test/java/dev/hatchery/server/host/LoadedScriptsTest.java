package dev.hatchery.server.host;

import static dev.hatchery.server.host.TestHost.eventually;
import static dev.hatchery.server.host.TestHost.get;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.server.host.model.Moment;
import dev.hatchery.server.host.rooms.RoomService;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * A deleted fork or room leaves its loaded scripts to the next. No script can tell, so the top
 * level here makes garbage, which shows in what the JVM allocates.
 */
class LoadedScriptsTest {
  private static final long GARBAGE_BYTES = 16_000_000;
  private static final String SYSTEMS =
      """
      "resources": {"n": 0},
      "systems": [{"name": "count", "script":
        "for i = 1, 16 do local s = ('x'):rep(1e6) end return function() world.res.n += 1 end"}]""";

  private final TestHost test = new TestHost();
  private int made;

  @AfterEach
  void stop() {
    test.close();
  }

  @Test
  void aForkTakesThemOver() {
    test.create("model", SYSTEMS);

    checkHandOver(() -> test.fork("model", "fork" + ++made, Moment.NOW).name());
  }

  @Test
  void soDoesARoom() {
    test.create("duel", SYSTEMS + ", \"hz\": 0.001, \"rooms\": {\"maxPlayers\": 2}");
    RoomService rooms = new RoomService(test.host);
    try {
      checkHandOver(() -> get(rooms.open("duel", "key" + ++made, List.of(), JsonObject.EMPTY)));
    } finally {
      rooms.close();
    }
  }

  private void checkHandOver(Supplier<String> maker) {
    assertThat(loads(maker)).as("with no sibling deleted").isTrue();
    // The hand-over follows the deletion, and the garbage collector may come first.
    eventually(
        () -> {
          String sibling = maker.get();
          TestHost.tick(test.host.world(sibling), 3);
          get(test.host.delete(sibling));
          return !loads(maker);
        });
  }

  /** Makes a world and runs it, and says whether its top level ran. */
  private boolean loads(Supplier<String> maker) {
    long before = allocatedBytes();
    HostedWorld world = test.host.world(maker.get());
    TestHost.tick(world, 2);
    long allocated = allocatedBytes() - before;
    TestHost.eval(world, "assert(world.res.n == world.tick)");
    return allocated >= GARBAGE_BYTES;
  }

  /** By this thread and the host's, which outlive the test's worlds. */
  private static long allocatedBytes() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    return Arrays.stream(threads.getThreadInfo(threads.getAllThreadIds()))
        .filter(
            thread ->
                thread != null
                    && (thread.getThreadName().startsWith("hatchery-")
                        || thread.getThreadId() == Thread.currentThread().getId()))
        .mapToLong(thread -> threads.getThreadAllocatedBytes(thread.getThreadId()))
        .sum();
  }
}
