package dev.hatchery.browser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.hatchery.server.HatcheryServer;
import dev.hatchery.server.config.ServerConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Packs the JavaScript client, installs it in an empty project, and checks and runs a script there.
 */
class NodePackageTest {
  private static final String TOKEN = "a-token-for-this-test-alone";

  @AutoClose
  private final HatcheryServer server =
      HatcheryServer.start(ServerConfig.builder().adminToken(TOKEN).build());

  @TempDir Path project;

  @Test
  void theTarballWorksOutsideTheCheckout() throws IOException, InterruptedException {
    if (Chromium.onPath("npm").isEmpty()) {
      String why = "the package's test needs Node.js and npm";
      assertThat(System.getenv("HATCHERY_REQUIRE_TOOLS")).as(why).isNull();
      abort(why);
    }
    for (String name :
        List.of(
            "package.json",
            "tsconfig.json",
            "server.js",
            "package.test.js",
            "packed.test.js",
            "silence.test.js",
            "netcode.test.js")) {
      Files.copy(Path.of("src/test/node", name), project.resolve(name));
    }
    for (String path :
        List.of("../docs/packed-vectors.json", "../server/app/src/test/resources/churn.lua")) {
      Files.copy(Path.of(path), project.resolve(Path.of(path).getFileName()));
    }

    String tarball =
        run("npm", "pack", "--silent", Path.of("../client-js").toRealPath().toString());
    run("npm", "install", "--prefer-offline", "--no-audit", "./" + tarball.strip());

    run("node_modules/.bin/tsc");
    assertThat(run("node", "--test-reporter=tap", "package.test.js")).contains("# pass 6");
    assertThat(run("node", "--test-reporter=tap", "packed.test.js")).contains("# pass 4");
    assertThat(run("node", "--test-reporter=tap", "netcode.test.js")).contains("# pass 4");
    assertThat(run("node", "--test-reporter=tap", "silence.test.js")).contains("# pass 6");
  }

  private String run(String... command) throws IOException, InterruptedException {
    Path log = project.resolve("log");
    ProcessBuilder builder = new ProcessBuilder(command).directory(project.toFile());
    builder.environment().putAll(Map.of("HATCHERY_URL", server.url(), "HATCHERY_TOKEN", TOKEN));
    Process process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      boolean succeeded = process.waitFor(90, TimeUnit.SECONDS) && process.exitValue() == 0;
      String output = Files.readString(log);
      assertThat(succeeded).as("%s", output).isTrue();
      return output;
    } finally {
      process.destroyForcibly();
    }
  }
}
