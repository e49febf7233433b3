package dev.hatchery.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the README's own examples against a real server, and checks what their comments promise. */
class ReadmeTest {
  private static final Path README = Path.of("../../README.md");
  private static final String ADDRESS = "localhost:8420";

  @TempDir Path folder;

  private final HatcheryServer server = HatcheryServer.inMemory();

  @AfterEach
  void stop() {
    server.close();
  }

  @Test
  void theCurlCommandsGiveWhatTheirCommentsSay() throws Exception {
    assumeTrue(
        System.getenv("HATCHERY_REQUIRE_TOOLS") != null
            || Files.isExecutable(Path.of("/usr/bin/curl")),
        "skipped: curl is not installed");
    String commands = block("sh", "curl");
    String output =
        run(
            "sh",
            "-ec",
            "curl() { command curl --silent --fail --noproxy '*' \"$@\"; }\n" + commands);
    assertThat(output).containsSubsequence(comments(commands, "#"));
  }

  @Test
  void theJavaExamplePrintsWhatItsCommentSays() throws Exception {
    String statements = block("java", "Hatchery.connect");
    Path source =
        Files.writeString(
            folder.resolve("Example.java"),
            """
        import dev.hatchery.client.*;
        public class Example { public static void main(String[] arguments) { %s } }
        """
                .formatted(statements));
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    assertThat(run(java, "-cp", System.getProperty("java.class.path"), source.toString()))
        .contains(comments(statements, "//"));
  }

  private String block(String language, String containing) throws IOException {
    return Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL)
        .matcher(Files.readString(README))
        .results()
        .map(match -> match.group(1))
        .filter(code -> code.contains(containing))
        .findFirst()
        .orElseThrow()
        .replace(ADDRESS, "localhost:" + server.port());
  }

  private static List<String> comments(String code, String mark) {
    Matcher comments = Pattern.compile(" " + mark + " (.+)").matcher(code);
    List<String> promised = comments.results().map(match -> match.group(1)).toList();
    assertThat(promised).isNotEmpty();
    return promised;
  }

  private String run(String... command) throws IOException, InterruptedException {
    Path output = folder.resolve("output.txt");
    Process process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(process.waitFor(2, TimeUnit.MINUTES)).as("it ends by itself").isTrue();
      assertThat(process.exitValue()).as(Files.readString(output)).isZero();
      return Files.readString(output);
    } finally {
      process.destroyForcibly();
    }
  }
}
