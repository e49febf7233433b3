package dev.hatchery.server.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.hatchery.cluster.NodeSettings;
import dev.hatchery.server.config.ClusterConfig;
import dev.hatchery.server.config.ServerConfig;
import dev.hatchery.server.durability.ServerProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class NodeSetupTest {
  private static final List<String> SEEDS = List.of("127.0.0.1:7420");

  @Test
  void aNodeAdvertisesItsOwnHostAndPorts() {
    int port = ServerProcess.freePort();

    NodeSettings settings =
        NodeSetup.of(ServerConfig.builder().build(), ClusterConfig.onLoopback(port, SEEDS), 8420);

    assertThat(settings.address()).hasToString("127.0.0.1:" + port);
    assertThat(settings.url()).isEqualTo("http://127.0.0.1:8420");
  }

  @Test
  void eachUnfitFlagIsNamed() throws IOException {
    int port = ServerProcess.freePort();
    assertRefused(() -> ClusterConfig.onLoopback(port, List.of()), "--cluster-seeds");
    assertRefused(() -> ClusterConfig.onLoopback(port, List.of("node1")), "HOST:PORT");
    assertRefused(() -> ClusterConfig.onLoopback(0, SEEDS), "from 1 to 65535");
    assertRefused(
        () -> new ClusterConfig("127.0.0.1", null, port, SEEDS, "node1:8420", null),
        "--cluster-url");
    assertRefused(
        () -> new ClusterConfig("127.0.0.1", null, port, SEEDS, null, Path.of("ca.pem")),
        "--tls-cert and --cluster-ca");
    try (ServerSocket taken = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      assertRefused(
          () -> ClusterConfig.onLoopback(taken.getLocalPort(), SEEDS),
          "cannot listen on 127.0.0.1 port " + port);
    }
    assertThatThrownBy(
            () -> ServerConfig.builder().cluster(ClusterConfig.onLoopback(port, SEEDS)).build())
        .hasMessageContaining("needs --database");
  }

  private static void assertRefused(Supplier<ClusterConfig> cluster, String words) {
    assertThatThrownBy(() -> NodeSetup.of(ServerConfig.builder().build(), cluster.get(), 8420))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(words);
  }
}
