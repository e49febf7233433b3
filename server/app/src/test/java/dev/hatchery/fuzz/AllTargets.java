package dev.hatchery.fuzz;

import dev.hatchery.server.rest.RequestTarget;
import dev.hatchery.server.stream.MessageTarget;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The targets behind one entry point, so that Jazzer starts once. An input's first byte chooses.
 */
public final class AllTargets {
  private interface Check {
    void accept(byte[] input) throws IOException;
  }

  private record Target(Check check, List<byte[]> seeds) {}

  private static final List<Target> TARGETS =
      List.of(
          new Target(QueryTarget::check, QueryTarget.seeds()),
          new Target(MessageTarget::check, MessageTarget.seeds()),
          new Target(StoredBytesTarget::check, StoredBytesTarget.seeds()),
          new Target(RequestTarget::check, RequestTarget.seeds()));

  private AllTargets() {}

  static List<byte[]> seeds() {
    return IntStream.range(0, TARGETS.size())
        .boxed()
        .flatMap(
            index ->
                TARGETS.get(index).seeds().stream()
                    .map(
                        seed ->
                            ByteBuffer.allocate(1 + seed.length)
                                .put(index.byteValue())
                                .put(seed)
                                .array()))
        .toList();
  }

  public static void fuzzerInitialize() {
    RequestTarget.start();
  }

  public static void fuzzerTearDown() {
    RequestTarget.stop();
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    if (input.length > 0) {
      Target target = TARGETS.get(Math.floorMod(input[0], TARGETS.size()));
      target.check().accept(Arrays.copyOfRange(input, 1, input.length));
    }
  }
}
