package dev.hatchery.testcontainers;

import dev.hatchery.client.Hatchery;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.testcontainers.containers.ContainerLaunchException;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.AbstractWaitStrategy;
import org.testcontainers.utility.DockerImageName;

/**
 * A Hatchery server in a container, protected by a random admin token. It belongs to one thread.
 *
 * <pre>{@code
 * try (HatcheryContainer server = new HatcheryContainer("hatchery")) {
 *   server.start();
 *   try (Hatchery hatchery = server.connect()) {
 *     hatchery.createWorld("arena").tick(10);
 *   }
 * }
 * }</pre>
 */
public final class HatcheryContainer extends GenericContainer<HatcheryContainer> {
  private static final int PORT = 8420;

  private String adminToken = UUID.randomUUID().toString();

  /** The server's own port on the host's network, or 0 if the engine maps one. */
  private int hostPort;

  /** A container of an image that was built from {@code docker/Dockerfile}. */
  public HatcheryContainer(String image) {
    super(DockerImageName.parse(image));
    addExposedPort(PORT);
    setWaitStrategy(new UntilReady());
  }

  /** Replaces the random admin token. */
  public HatcheryContainer withAdminToken(String token) {
    adminToken = token;
    return this;
  }

  /** Listens on a free loopback port of the host itself, for engines that cannot map ports. */
  public HatcheryContainer withHostNetwork() {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      hostPort = free.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    setExposedPorts(List.of());
    return withNetworkMode("host")
        .withEnv("HATCHERY_HOST", "127.0.0.1")
        .withEnv("HATCHERY_PORT", Integer.toString(hostPort));
  }

  /** The address of the server, once it has started. */
  public String getUrl() {
    return hostPort == 0
        ? "http://" + getHost() + ":" + getMappedPort(PORT)
        : "http://127.0.0.1:" + hostPort;
  }

  /** The token that may do everything. */
  public String getAdminToken() {
    return adminToken;
  }

  /** A new client with the admin token. Close it when you are done. */
  public Hatchery connect() {
    return Hatchery.builder().address(getUrl()).token(adminToken).build();
  }

  @Override
  protected void configure() {
    addEnv("HATCHERY_ADMIN_TOKEN", adminToken);
  }

  /** Testcontainers' own HTTP wait needs a mapped port. */
  private final class UntilReady extends AbstractWaitStrategy {
    @Override
    protected void waitUntilReady() {
      long deadline = System.nanoTime() + startupTimeout.toNanos();
      try (Hatchery probe =
          Hatchery.builder().address(getUrl()).retryFor(Duration.ofSeconds(1)).build()) {
        while (!probe.isReady()) {
          if (System.nanoTime() - deadline > 0 || !isRunning()) {
            throw new ContainerLaunchException("Hatchery did not become ready");
          }
        }
      }
    }
  }
}
