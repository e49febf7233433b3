package dev.hatchery.server.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LimitsPageTest {
  @Test
  void theDocsListEachLimitOnce() throws IOException {
    String page = Files.readString(Path.of("../../docs/limits.md"));
    List<String> rows =
        Pattern.compile("(?m)^\\| `([^`]+)`")
            .matcher(page)
            .results()
            .map(row -> row.group(1))
            .toList();

    assertThat(rows)
        .containsExactlyInAnyOrderElementsOf(
            Stream.concat(
                    Stream.of(Limit.values()).map(Limit::flag),
                    Stream.of(dev.hatchery.engine.model.Limit.values()).map(limit -> limit.key()))
                .toList());
  }
}
