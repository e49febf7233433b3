package dev.hatchery.server.durability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.hatchery.server.store.TestPorts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The built jar as a process of its own, on a loopback port that it keeps across restarts. */
public final class ServerProcess implements AutoCloseable {
  public static final Duration PATIENCE = Duration.ofMinutes(4);
  static final Path THIS_JAVA = Path.of(System.getProperty("java.home"), "bin", "java");

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final Path folder;
  private final List<String> command = new ArrayList<>();
  private final int port = freePort();
  private Process process;
  private Duration latestStart = Duration.ZERO;

  /** Prepares a server that runs in a folder; {@link #start} or {@link #launch} runs it. */
  public ServerProcess(Path folder, String... flags) {
    this(THIS_JAVA, "384m", folder, flags);
  }

  ServerProcess(Path java, String heap, Path folder, String... flags) {
    this.folder = folder;
    // These runs are short and share two cores, so a quick start counts for more than peak speed.
    command.addAll(
        List.of(
            java.toString(),
            "-Xmx" + heap,
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:+ExitOnOutOfMemoryError"));
    // A killed process leaves the SQLite driver's native library behind.
    command.add("-Dorg.sqlite.tmpdir=" + folder);
    command.addAll(List.of("-jar", Path.of("target/hatchery.jar").toAbsolutePath().toString()));
    command.addAll(List.of("serve", "--port", String.valueOf(port)));
    command.addAll(List.of(flags));
  }

  /** A port that stays free until a server of this test takes it. */
  public static int freePort() {
    return TestPorts.claim();
  }

  /** Skips the test where a tool is missing, unless tools are required. */
  static void require(boolean present, String tool) {
    assertThat(present || System.getenv("HATCHERY_REQUIRE_TOOLS") == null)
        .as(tool + " is installed")
        .isTrue();
    assumeTrue(present, tool + " is not installed");
  }

  public String url() {
    return "http://127.0.0.1:" + port;
  }

  /** Runs it, with these further options for its JVM this time. */
  public ServerProcess launch(String... jvmOptions) {
    ProcessBuilder builder =
        new ProcessBuilder(new ArrayList<>(command)).directory(folder.toFile());
    builder.command().addAll(1, List.of(jvmOptions));
    builder.environment().keySet().removeIf(name -> name.startsWith("HATCHERY_"));
    builder
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.appendTo(logFile().toFile()));
    try {
      process = builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return this;
  }

  public ServerProcess start(String... jvmOptions) {
    long launched = System.nanoTime();
    launch(jvmOptions).awaitReady();
    latestStart = Duration.ofNanos(System.nanoTime() - launched);
    return this;
  }

  /** How long the latest {@link #start} took. */
  Duration latestStart() {
    return latestStart;
  }

  public ServerProcess awaitReady() {
    await()
        .atMost(PATIENCE)
        .pollInterval(Duration.ofMillis(50))
        .until(() -> status("GET", "/readyz") == 200 || !process.isAlive());
    assertThat(process.isAlive()).as(this::log).isTrue();
    return this;
  }

  /** The status of a request with no body and no retry, or 0 if there is no answer. */
  public int status(String method, String path) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url() + path))
            .method(method, HttpRequest.BodyPublishers.noBody())
            .timeout(PATIENCE)
            .build();
    return HTTP.sendAsync(request, HttpResponse.BodyHandlers.discarding())
        .thenApply(HttpResponse::statusCode)
        .exceptionally(failure -> 0)
        .join();
  }

  /** Waits for the process to end by itself, and returns its exit code. */
  public int awaitExit() {
    return process.onExit().orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join().exitValue();
  }

  public void stop() {
    process.destroy();
    awaitExit();
  }

  public void kill() {
    process.destroyForcibly();
    awaitExit();
  }

  public void signal(String name) {
    require(run("sh", "-c", "kill -" + name + " " + process.pid()), "a POSIX shell");
  }

  /** Makes every write past a size of file fail, as on a full disk. */
  void limitFileSize(String bytes) {
    require(
        run("prlimit", "--pid", String.valueOf(process.pid()), "--fsize=" + bytes + ":"),
        "prlimit");
  }

  public String log() {
    try {
      return Files.readString(logFile());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    if (process != null) {
      kill();
    }
  }

  private Path logFile() {
    return folder.resolve(port + ".log");
  }

  private static boolean run(String... command) {
    try {
      return new ProcessBuilder(command).start().onExit().join().exitValue() == 0;
    } catch (IOException absent) {
      return false;
    }
  }
}
