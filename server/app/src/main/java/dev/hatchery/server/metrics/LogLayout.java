package dev.hatchery.server.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.LayoutBase;
import dev.hatchery.engine.json.JsonOutput;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.KeyValuePair;

/** Lays out log events so that no text in one can show a credential or pass for another event. */
final class LogLayout extends LayoutBase<ILoggingEvent> {
  /**
   * Libraries log URLs whole when they fail: a stream's may hold a token, a database's a password.
   */
  private static final Pattern CREDENTIAL =
      Pattern.compile("(token=|password=|Bearer )[^&\\s\"]+", Pattern.CASE_INSENSITIVE);

  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

  private final Logs.Format format;

  LogLayout(Logs.Format format) {
    this.format = format;
  }

  @Override
  public String doLayout(ILoggingEvent event) {
    String time = event.getInstant().truncatedTo(ChronoUnit.MILLIS).toString();
    String message = masked(event.getFormattedMessage());
    List<KeyValuePair> pairs = Objects.requireNonNullElse(event.getKeyValuePairs(), List.of());
    String trace = trace(event);
    if (format == Logs.Format.JSON) {
      byte[] json =
          JsonOutput.json(
              out -> {
                out.begin().put("time", time).put("level", event.getLevel().toString());
                out.put("logger", event.getLoggerName()).put("message", message);
                pairs.forEach(
                    pair ->
                        out.put(
                            pair.key,
                            pair.value instanceof Long ? pair.value : masked(pair.value)));
                out.put("trace", trace).end();
              });
      return new String(json, UTF_8) + "\n";
    }
    StringBuilder text = new StringBuilder(time + " " + event.getLevel() + " " + oneLine(message));
    pairs.forEach(pair -> text.append(" " + pair.key + "=" + oneLine(masked(pair.value))));
    if (trace != null) {
      trace.lines().forEach(line -> text.append("\n    ").append(oneLine(line)));
    }
    return text.append('\n').toString();
  }

  private static @Nullable String trace(ILoggingEvent event) {
    return event.getThrowableProxy() == null
        ? null
        : masked(ThrowableProxyUtil.asString(event.getThrowableProxy()));
  }

  private static String masked(@Nullable Object text) {
    return CREDENTIAL.matcher(String.valueOf(text)).replaceAll("$1***");
  }

  private static String oneLine(String text) {
    return CONTROL.matcher(text).replaceAll(" ");
  }
}
