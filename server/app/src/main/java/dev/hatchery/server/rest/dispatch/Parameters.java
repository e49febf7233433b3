package dev.hatchery.server.rest.dispatch;

import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.error.Wording;
import dev.hatchery.engine.json.FilterJson;
import dev.hatchery.engine.model.Filter;
import dev.hatchery.engine.model.Query;
import dev.hatchery.server.host.model.Moment;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.util.UrlEncoded;
import org.jspecify.annotations.Nullable;

/**
 * A request's query parameters, read as strictly as its body: a misspelt dryRun must not commit.
 */
public final class Parameters {
  private static final Parameters NONE = new Parameters(Map.of());
  private static final Pattern NATURAL = Pattern.compile("(\\d{1,18})(?:\\.0*)?");

  private final Map<String, String> values;

  private Parameters(Map<String, String> values) {
    this.values = values;
  }

  static Parameters parse(@Nullable String queryString, List<String> known) {
    if (queryString == null) {
      return NONE;
    }
    Map<String, String> values = new HashMap<>();
    try {
      UrlEncoded.decodeUtf8To(
          queryString,
          0,
          queryString.length(),
          (name, value) -> add(values, known, name, value),
          false,
          false,
          false);
    } catch (IllegalArgumentException e) {
      throw HatcheryException.invalid(
          "the query string is not percent-encoded UTF-8; write '%' as %25 and '+' as %2B");
    }
    return new Parameters(values);
  }

  /** A whole number from a path or a query string. */
  static long natural(String name, String text) {
    Matcher digits = NATURAL.matcher(text.strip());
    if (!digits.matches()) {
      throw refusal(
          name, "'" + name + "' must be a whole number, 0 or more, not " + Wording.quote(text));
    }
    return Long.parseLong(digits.group(1));
  }

  /** The text, or null if it is left out or blank, as forms leave what is not filled in. */
  public @Nullable String text(String name) {
    String value = values.get(name);
    return value == null || value.isEmpty() ? null : value;
  }

  public @Nullable Long natural(String name) {
    String text = text(name);
    return text == null ? null : natural(name, text);
  }

  public long natural(String name, long fallback) {
    return Objects.requireNonNullElse(natural(name), fallback);
  }

  public boolean flag(String name) {
    return switch (values.getOrDefault(name, "false").toLowerCase(Locale.ROOT)) {
      case "true", "1", "" -> true;
      case "false", "0" -> false;
      default -> throw refusal(name, "'" + name + "' must be true or false");
    };
  }

  public Filter filter() {
    return new Filter(Query.parse(values.getOrDefault("query", "")), text("where"));
  }

  /** The fields to show, or null for all. An empty list shows none. */
  public @Nullable List<String> fields() {
    String list = values.get("fields");
    return list == null ? null : FilterJson.splitFields(list);
  }

  /** The moment that {@code at} or {@code atSeq} chooses. */
  Moment moment() {
    return moment(natural("at"), natural("atSeq"));
  }

  public static Moment moment(@Nullable Long tick, @Nullable Long seq) {
    if (tick != null && seq != null) {
      throw HatcheryException.invalid("give 'at' or 'atSeq', not both");
    }
    return tick != null ? Moment.tick(tick) : seq != null ? Moment.seq(seq) : Moment.NOW;
  }

  private static void add(
      Map<String, String> values, List<String> known, String name, String value) {
    if (!known.contains(name)) {
      String hint = Wording.didYouMean(name, known);
      if (hint.isEmpty()) {
        hint = "; this route takes " + (known.isEmpty() ? "none" : String.join(", ", known));
      }
      throw refusal(name, "unknown parameter " + Wording.quote(name) + hint);
    }
    if (values.put(name, value) != null) {
      throw refusal(name, "the parameter '" + name + "' is given twice");
    }
  }

  private static HatcheryException refusal(String name, String detail) {
    return HatcheryException.invalid(detail).with(problem -> problem.withField(name));
  }
}
