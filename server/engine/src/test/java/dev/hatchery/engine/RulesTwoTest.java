package dev.hatchery.engine;

import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Rules 2 do exactly what 0.2.0 did: the same hashes, fingerprints, results, errors, messages,
 * steps and bytes after every command. conformance/release/README.md says how that was recorded.
 */
class RulesTwoTest extends RecordedRules {
  RulesTwoTest() {
    super(2, new RulesTwoExtras());
  }

  @TestFactory
  Stream<DynamicTest> edges() throws IOException {
    return replayAll("edges", STANDARD);
  }

  @TestFactory
  Stream<DynamicTest> largeWorlds() throws IOException {
    return replayAll("large", STANDARD);
  }

  @TestFactory
  Stream<DynamicTest> largeWorldsInTheGeneralTier() throws IOException {
    return replayAll("large", STANDARD.withKernels(false));
  }
}
