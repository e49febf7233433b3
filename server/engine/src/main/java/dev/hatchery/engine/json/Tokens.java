package dev.hatchery.engine.json;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.error.Problem;
import dev.hatchery.engine.error.Wording;
import dev.hatchery.engine.value.Values;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A parser whose failures are refusals, and which knows where it is. Refusals are thrown bare, and
 * get their place from {@link #placed} on the way out, while the parser still stands at the cause.
 * Owned by one thread at a time.
 */
final class Tokens {
  private static final int MAX_PATH_CHARS = 200;
  private static final int MAX_MESSAGE_CHARS = 200;

  /** The parts of Jackson's messages that speak of its own settings. */
  private static final Pattern PARSER_ADVICE =
      Pattern.compile(
          "\\s*\\((start marker at|for \\w+ starting at|not recognized as one since).*"
              + "|: enable `.*|, from `[^`]*`",
          Pattern.DOTALL);

  private interface Step<T extends @Nullable Object> {
    T take() throws IOException;
  }

  private final JsonParser parser;
  private final boolean citesLines;
  private final IntArrayList openLines = new IntArrayList();
  private int line;

  /** With {@code citesLines}, every refusal gives its line, and not only those of the syntax. */
  Tokens(JsonParser parser, boolean citesLines) {
    this.parser = parser;
    this.citesLines = citesLines;
  }

  JsonToken current() {
    return parser.currentToken();
  }

  JsonToken next() {
    JsonToken token = attempt(parser::nextToken);
    if (token == null) {
      throw new HatcheryException(ErrorCode.INVALID_JSON, "the text ends where a value is needed");
    }
    if (citesLines) {
      // What is wrong with a whole object is best shown where the object starts.
      line = token.isStructEnd() ? openLines.popInt() : parser.currentTokenLocation().getLineNr();
      if (token.isStructStart()) {
        openLines.add(line);
      }
    }
    return token;
  }

  /** Passes over the current value, checking only its syntax. */
  void skip() {
    if (citesLines && current().isStructStart()) {
      openLines.popInt();
    }
    attempt(parser::skipChildren);
  }

  void expectEnd() {
    if (attempt(parser::nextToken) != null) {
      throw syntax("there is more after the end of the value", parser.currentTokenLocation());
    }
  }

  /** The current string or member name. */
  String text() {
    String text = attempt(parser::getText);
    for (int i = 0; i < text.length(); i++) {
      char unit = text.charAt(i);
      boolean unpaired =
          Character.isHighSurrogate(unit)
              ? i + 1 == text.length() || !Character.isLowSurrogate(text.charAt(i + 1))
              : Character.isLowSurrogate(unit)
                  && (i == 0 || !Character.isHighSurrogate(text.charAt(i - 1)));
      if (unpaired) {
        throw HatcheryException.invalid(
            "the string is not valid Unicode: it holds half of a surrogate pair");
      }
    }
    return text;
  }

  /** The current number, as it is stored. */
  double number() {
    if (current() == JsonToken.VALUE_NUMBER_FLOAT) {
      double number = attempt(parser::getDoubleValue);
      if (!Double.isFinite(number)) {
        throw HatcheryException.invalid(literal() + " is not a finite 64-bit float");
      }
      return number + 0.0;
    }
    if (attempt(parser::getNumberType) != JsonParser.NumberType.BIG_INTEGER) {
      long whole = attempt(parser::getLongValue);
      if (whole >= -Values.MAX_EXACT && whole <= Values.MAX_EXACT) {
        return (double) whole;
      }
    }
    throw HatcheryException.invalid(
        literal() + " is past 2^53 and would lose digits; send it as a string");
  }

  /** The refusal of the current value, when something else should have stood there. */
  HatcheryException expected(String what) {
    String found =
        switch (current()) {
          case START_OBJECT -> "an object";
          case START_ARRAY -> "an array";
          case VALUE_STRING -> "the string " + literal();
          case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> "the number " + literal();
          case VALUE_TRUE, VALUE_FALSE, VALUE_NULL -> current().asString();
          default -> "binary data";
        };
    return HatcheryException.invalid("expected " + what + ", not " + found);
  }

  /** The refusal with the path, and perhaps the line, of the place that the parser has reached. */
  HatcheryException placed(HatcheryException refusal) {
    if (refusal.code() == ErrorCode.INVALID_JSON) {
      return refusal;
    }
    String path = path();
    Problem problem = refusal.problem();
    String place = path;
    if (!path.isEmpty()) {
      problem = problem.withField(path);
    }
    if (line > 0) {
      problem = problem.withLine(line);
      place += (path.isEmpty() ? "" : ", ") + "line " + line;
    }
    return new HatcheryException(
        place.isEmpty()
            ? problem
            : problem.as(problem.code(), problem.detail() + " (at " + place + ")"));
  }

  private String path() {
    Deque<String> steps = new ArrayDeque<>();
    for (JsonStreamContext at = parser.getParsingContext(); at != null; at = at.getParent()) {
      if (at.inObject() && at.getCurrentName() != null) {
        steps.push("." + cut(at.getCurrentName(), MAX_PATH_CHARS));
      } else if (at.inArray() && at.hasCurrentIndex()) {
        steps.push("[" + at.getCurrentIndex() + "]");
      }
    }
    String path = String.join("", steps);
    return cut(path.startsWith(".") ? path.substring(1) : path, MAX_PATH_CHARS);
  }

  private String literal() {
    return Wording.quote(attempt(parser::getText));
  }

  private <T extends @Nullable Object> T attempt(Step<T> step) {
    try {
      return step.take();
    } catch (StreamConstraintsException e) {
      throw new HatcheryException(ErrorCode.TOO_LARGE, plain(e.getOriginalMessage()));
    } catch (JsonProcessingException e) {
      throw syntax(plain(e.getOriginalMessage()), e.getLocation());
    } catch (CharConversionException | NumberFormatException | ArithmeticException e) {
      throw syntax(plain(e.getMessage()), null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static HatcheryException syntax(String cause, @Nullable JsonLocation location) {
    String detail = "malformed text: " + cause;
    if (cause.contains("UTF-8")) {
      detail += "; save it as UTF-8";
    }
    if (location == null || location.getLineNr() < 1) {
      return new HatcheryException(ErrorCode.INVALID_JSON, detail);
    }
    detail += " (at line " + location.getLineNr() + ", column " + location.getColumnNr() + ")";
    return new HatcheryException(
        new Problem(ErrorCode.INVALID_JSON, detail).withLine(location.getLineNr()));
  }

  private static String plain(@Nullable String message) {
    return PARSER_ADVICE.matcher(cut(String.valueOf(message), MAX_MESSAGE_CHARS)).replaceAll("");
  }

  private static String cut(String text, int maxChars) {
    return text.length() <= maxChars ? text : text.substring(0, maxChars) + "…";
  }
}
