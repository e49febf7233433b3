package dev.hatchery.server.membership;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class DiscoveryTest {
  private static final long SECOND = 1_000_000_000;
  private static final NodeAddress A = NodeAddress.parse("a:1");
  private static final NodeAddress B = NodeAddress.parse("b:1");
  private static final NodeAddress C = NodeAddress.parse(" C : 1");

  private final DiscoveryStore board = new MemoryDiscoveryStore();
  private long now;

  @Test
  void onlyTheFirstSeedFoundsTheFirstCluster() {
    assertThat(roster(B).whomToJoin()).containsExactly(A);
    assertThat(roster(A).whomToJoin()).containsExactly(A);
  }

  @Test
  void onlyThoseWhoGoOnSigningCountAsRunning() {
    roster(A).sign();
    roster(B).sign();
    roster(C).sign();

    assertThat(
            Discovery.signingDuring(
                board,
                () -> {
                  roster(B).sign();
                  roster(C).signOut();
                }))
        .containsExactly(B);
  }

  @Test
  void aRestartedFirstSeedJoinsTheLivingCluster() {
    Discovery member = roster(B);
    Discovery restarted = roster(A);

    for (int second = 0; second < 20; second++, now += SECOND) {
      member.sign();
      assertThat(restarted.whomToJoin()).containsExactly(B);
    }
  }

  @Test
  void whenTheClusterHasDiedExactlyOneSurvivorFoundsTheNext() {
    roster(A).sign();
    Discovery b = roster(B);
    Discovery c = roster(C);
    assertThat(b.whomToJoin()).containsExactly(A);
    assertThat(c.whomToJoin()).containsExactly(A);

    now += 5 * SECOND;

    assertThat(c.whomToJoin()).containsExactly(C);
    assertThat(b.whomToJoin()).containsExactly(A, C);
  }

  @Test
  void ofTwoClustersTheOneWithoutTheLowestAddressYields() {
    Discovery a = roster(A);
    Discovery b = roster(B);
    roster(C).sign();

    for (int second = 0; second <= 10; second++, now += SECOND) {
      a.sign();
      b.sign();
      assertThat(a.shouldYield(Set.of(A))).isFalse();
      assertThat(b.shouldYield(Set.of(B))).isEqualTo(second == 10);
    }

    assertThat(b.whomToJoin()).as("the dead have been struck off").containsExactly(A);
  }

  @Test
  void afterACleanStopThereIsNoWait() {
    assertThat(roster(A).whomToJoin()).containsExactly(A);
    roster(A).signOut();

    assertThat(roster(B).whomToJoin()).containsExactly(B);
  }

  @Test
  void anAddressWithoutAPortIsRefused() {
    assertThatThrownBy(() -> NodeAddress.parse("node1")).hasMessageContaining("HOST:PORT");
    assertThat(NodeAddress.parse("[::1]:7").host()).isEqualTo("[::1]");
  }

  private Discovery roster(NodeAddress self) {
    return new Discovery(board, self, List.of(A), () -> now);
  }
}
