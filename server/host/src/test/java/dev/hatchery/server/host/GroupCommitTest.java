package dev.hatchery.server.host;

import static dev.hatchery.server.host.TestHost.assertRefused;
import static dev.hatchery.server.host.TestHost.get;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.server.host.log.CommandLog;
import dev.hatchery.server.host.log.CommitBatch;
import dev.hatchery.server.host.model.WorldHead;
import dev.hatchery.server.host.writer.WorldInstance;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class GroupCommitTest {
  /** Does not close its log when that is lost, as when another thread has begun to and is slow. */
  private static final class SlowOwner implements CommandLog.Owner {
    final CompletableFuture<Boolean> lost = new CompletableFuture<>();

    @Override
    public void publish(WorldHead head) {}

    @Override
    public void hasRoom() {}

    @Override
    public void lost(Throwable failure) {
      lost.complete(true);
    }
  }

  private final TestHost test = new TestHost();
  private final SlowOwner owner = new SlowOwner();

  @AfterEach
  void close() {
    test.close();
  }

  @Test
  void aBatchThatWasFencedOffIsNeverAcknowledged() {
    CommandLog log = logOf("taken");
    test.store().claim("taken", "another server");
    CompletableFuture<Boolean> reply = commit(log, new CommitBatch());
    get(owner.lost);

    // Commits are delivered in order, so the one above has had its turn.
    get(commit(logOf("other"), new CommitBatch()));

    assertThat(reply).isNotDone();
  }

  @Test
  void aFailureWhileDeliveringEndsTheWorldAndLeavesNobodyWaiting() {
    CommitBatch batch = new CommitBatch();
    batch.onceDurable(
        () -> {
          throw new OutOfMemoryError("in a listener");
        });

    assertRefused(commit(logOf("world"), batch), ErrorCode.UNAVAILABLE, "being reloaded");
    assertThat(owner.lost).isDone();
  }

  private CommandLog logOf(String name) {
    WorldInstance world = test.create(name, "").instance().orElseThrow();
    return new CommandLog(world.storage(), world.published().head(), owner);
  }

  private static CompletableFuture<Boolean> commit(CommandLog log, CommitBatch batch) {
    CompletableFuture<Boolean> reply = new CompletableFuture<>();
    batch.noteStatusChange();
    batch.answer(reply, true);
    log.add(batch, null);
    return reply;
  }
}
