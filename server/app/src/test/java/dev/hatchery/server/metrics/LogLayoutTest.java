package dev.hatchery.server.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.LoggingEvent;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.slf4j.event.KeyValuePair;

class LogLayoutTest {
  private static String layOut(Logs.Format format) {
    LoggingEvent event =
        new LoggingEvent(
            "",
            new LoggerContext().getLogger("test"),
            Level.WARN,
            "GET /stream?token=s3cret&view=v\nERROR forged",
            new IOException("jdbc:postgresql://db/h?password=s3cret\nERROR forged"),
            null);
    event.addKeyValuePair(new KeyValuePair("requestId", "r-1"));
    return new LogLayout(format).doLayout(event);
  }

  @Test
  void plainTextHidesCredentialsAndStartsNoSecondEvent() {
    String text = layOut(Logs.Format.PLAIN);

    assertThat(text)
        .doesNotContain("s3cret")
        .contains("WARN GET /stream?token=***&view=v ERROR forged requestId=r-1\n");
    assertThat(text.lines().skip(1)).isNotEmpty().allMatch(line -> line.startsWith("    "));
  }

  @Test
  void jsonIsOneObjectOnOneLine() throws IOException {
    String text = layOut(Logs.Format.JSON);
    JsonNode event = new ObjectMapper().readTree(text);

    assertThat(text).hasLineCount(1).doesNotContain("s3cret");
    assertThat(event.get("requestId").asText()).isEqualTo("r-1");
    assertThat(event.get("trace").asText()).contains("IOException");
  }
}
