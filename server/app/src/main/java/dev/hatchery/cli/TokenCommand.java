package dev.hatchery.cli;

import dev.hatchery.client.Grant;
import dev.hatchery.client.Hatchery;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "token", description = "Make a token for another client.")
final class TokenCommand extends ClientCommand {
  @Parameters(paramLabel = "SUBJECT", description = "Who it is for.")
  private String subject = "";

  @Option(
      names = "--role",
      required = true,
      paramLabel = "ROLE",
      description = "admin, writer, reader or player.")
  private String role = "";

  @Option(
      names = "--worlds",
      required = true,
      split = ",",
      paramLabel = "WORLD",
      description = "The worlds that it opens; '*' for all.")
  private String[] worlds = {};

  @Option(
      names = "--views",
      split = ",",
      paramLabel = "VIEW",
      description = "The views that a player may use.")
  private List<String> views = List.of();

  @Option(names = "--ttl", paramLabel = "SECONDS", description = "Its life (default: a day).")
  private @Nullable Long ttlSeconds;

  @Override
  void run(Hatchery hatchery) {
    Grant grant =
        switch (role) {
          case "admin" -> Grant.admin(subject, worlds);
          case "writer" -> Grant.writer(subject, worlds);
          case "reader" -> Grant.reader(subject, worlds);
          case "player" -> Grant.player(subject, worlds);
          default -> throw misuse("--role must be admin, writer, reader or player");
        };
    grant = views.isEmpty() ? grant : grant.views(views.toArray(String[]::new));
    grant = ttlSeconds == null ? grant : grant.lasting(Duration.ofSeconds(ttlSeconds));
    String token = hatchery.mintToken(grant);
    print(Map.of("token", token), token);
  }
}
