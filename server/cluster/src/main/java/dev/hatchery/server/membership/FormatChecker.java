package dev.hatchery.server.membership;

import com.typesafe.config.Config;
import java.util.List;
import org.apache.pekko.cluster.ConfigValidation;
import org.apache.pekko.cluster.Invalid;
import org.apache.pekko.cluster.JoinConfigCompatChecker;
import org.apache.pekko.cluster.Valid$;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Keeps nodes of different store formats out of one cluster, where the older would be given worlds
 * that it cannot load. Pekko makes one by name, and asks it on both sides of a join.
 */
public final class FormatChecker extends JoinConfigCompatChecker {
  static final String KEY = "hatchery.store-format";

  @Override
  public Seq<String> requiredKeys() {
    return seqOf(KEY);
  }

  @Override
  public ConfigValidation check(Config peer, Config own) {
    // Nodes of format 1 do not state it.
    int theirs = peer.hasPath(KEY) ? peer.getInt(KEY) : 1;
    int ours = own.getInt(KEY);
    if (theirs == ours) {
      return Valid$.MODULE$;
    }
    return new Invalid(
        seqOf(
            "the other node is %s Hatchery, of store format %d, and this one is of format %d"
                .formatted(theirs > ours ? "a newer" : "an older", theirs, ours)));
  }

  private static Seq<String> seqOf(String only) {
    return CollectionConverters.asScala(List.of(only)).toList();
  }
}
