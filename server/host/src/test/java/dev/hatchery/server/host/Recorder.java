package dev.hatchery.server.host;

import dev.hatchery.server.host.model.CloseReason;
import dev.hatchery.server.host.model.Commit;
import dev.hatchery.server.host.model.WorldListener;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;

/** Keeps what a listener is told. */
final class Recorder implements WorldListener {
  final List<Commit> commits = new CopyOnWriteArrayList<>();
  final CompletableFuture<CloseReason> ending = new CompletableFuture<>();

  static Recorder on(HostedWorld world) {
    Recorder recorder = new Recorder();
    world.listen(recorder);
    TestHost.eventually(() -> !recorder.commits.isEmpty());
    return recorder;
  }

  List<Long> seqs() {
    return commits.stream().map(commit -> commit.snapshot().seq()).toList();
  }

  @Override
  public void committed(Commit commit) {
    commits.add(commit);
  }

  @Override
  public void closed(CloseReason why) {
    ending.complete(why);
  }
}
