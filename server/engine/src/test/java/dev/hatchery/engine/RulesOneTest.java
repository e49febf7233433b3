package dev.hatchery.engine;

import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Rules 1 do exactly what 0.1.0 did: the same hashes, results, errors, steps and bytes after every
 * command. conformance/release/README.md says how that was recorded.
 */
class RulesOneTest extends RecordedRules {
  RulesOneTest() {
    super(1, Recording.Extras.NONE);
  }

  @TestFactory
  Stream<DynamicTest> generatedSystemsWithoutKernels() throws IOException {
    return replayAll("systems", STANDARD.withKernels(false));
  }
}
