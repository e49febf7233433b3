package dev.hatchery.engine.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.error.Wording;
import dev.hatchery.engine.model.Names;
import dev.hatchery.engine.value.JsonArray;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.ValueInternals;
import dev.hatchery.engine.value.Values;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads strictly: nothing is coerced, and nothing unknown, repeated or trailing is passed over.
 * Each method takes the value at which the input stands, and refuses with a {@link
 * HatcheryException} that says where. Owned by one thread at a time.
 */
public final class JsonInput {
  /** How deep a value may be. Deeper than any world allows, so what is written can be read. */
  public static final int MAX_VALUE_DEPTH = 256;

  /** What one value takes beside its text. No more than a world counts, so that its export fits. */
  private static final int SLOT_BYTES = 20;

  private final Tokens tokens;
  private final long maxHeldBytes;
  private long heldBytes;

  JsonInput(Tokens tokens, long maxHeldBytes) {
    this.tokens = tokens;
    this.maxHeldBytes = maxHeldBytes;
  }

  /** Reads a whole text, which must hold just one value. */
  public static <T extends @Nullable Object> T read(
      JsonParser parser, Function<JsonInput, T> reader) {
    Tokens tokens = new Tokens(parser, false);
    try {
      tokens.next();
      T result = reader.apply(new JsonInput(tokens, Long.MAX_VALUE));
      tokens.expectEnd();
      return result;
    } catch (HatcheryException e) {
      throw tokens.placed(e);
    }
  }

  /** Reads a whole text in one of the {@link Formats}. */
  public static <T extends @Nullable Object> T read(
      JsonFactory format, byte[] text, Function<JsonInput, T> reader) {
    try (JsonParser parser = format.createParser(text)) {
      return read(parser, reader);
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  /** Reads an object that may have only these members. */
  public Members object(Member<?>... known) {
    return object(Arrays.asList(known));
  }

  public Members object(List<Member<?>> known) {
    Members members = new Members(known);
    enterObject();
    for (String name = nextMember(); name != null; name = nextMember()) {
      members.read(name, this);
    }
    return members;
  }

  /** Reads an object with any names, in the order given. Members that are null are left out. */
  public <T> Map<String, T> map(BiFunction<String, JsonInput, T> reader) {
    Set<String> seen = new HashSet<>();
    Map<String, T> present = new LinkedHashMap<>();
    enterObject();
    for (String name = nextMember(); name != null; name = nextMember()) {
      holdKey(name);
      if (!seen.add(name)) {
        throw repeated(name);
      }
      if (!isNull()) {
        present.put(name, reader.apply(name, this));
      }
    }
    return present;
  }

  public <T> List<T> list(Function<JsonInput, T> reader) {
    List<T> items = new ArrayList<>();
    enterArray();
    while (nextItem()) {
      items.add(reader.apply(this));
    }
    return items;
  }

  public String string() {
    if (!isString()) {
      throw tokens.expected("a string");
    }
    return text();
  }

  public boolean bool() {
    if (!tokens.current().isBoolean()) {
      throw tokens.expected("true or false");
    }
    return tokens.current() == JsonToken.VALUE_TRUE;
  }

  public double number() {
    if (!tokens.current().isNumeric()) {
      throw tokens.expected("a number");
    }
    return tokens.number();
  }

  /** A whole number within ±2^53, however it is spelt: {@code 3.0} and {@code 3e2} will do. */
  public long whole() {
    double number = tokens.current().isNumeric() ? tokens.number() : Double.NaN;
    if (!Values.isExactWhole(number)) {
      throw tokens.expected("a whole number");
    }
    return (long) number;
  }

  /** Any 64-bit whole number. Past ±2^53 it must come as a string of its digits. */
  long wholeOrDigits() {
    if (!isString() && tokens.current() != JsonToken.VALUE_NUMBER_INT) {
      return whole();
    }
    long number;
    try {
      number = Long.parseLong(text());
    } catch (NumberFormatException e) {
      throw tokens.expected("a whole number from -2^63 to 2^63 - 1");
    }
    return isString() ? number : whole();
  }

  /** A whole number that is 0 or more. */
  public long natural() {
    long number = whole();
    if (number < 0) {
      throw tokens.expected("a whole number, 0 or more");
    }
    return number;
  }

  /** An array of strings, or one string split at commas and spaces. */
  public List<String> words() {
    return strings(Names::split);
  }

  /** An array of strings, or one string split by the given rule. */
  public List<String> strings(Function<String, List<String>> splitter) {
    if (isString()) {
      List<String> parts = splitter.apply(text());
      hold((long) parts.size() * SLOT_BYTES);
      return parts;
    }
    if (tokens.current() != JsonToken.START_ARRAY) {
      throw tokens.expected("a string or an array of strings");
    }
    return list(JsonInput::string);
  }

  /** Any value, as it is stored. */
  public @Nullable Object value() {
    return value(0, false);
  }

  /** Any value, as the field of this name: a refusal names it. */
  public @Nullable Object field(String name) {
    return field(name, false);
  }

  /** An array of stored values. */
  public JsonArray array() {
    return array(0);
  }

  /** An object of stored values. A refusal names the top-level member as its field. */
  public JsonObject fields() {
    return object(-1, false);
  }

  /** As {@link #fields}, but a null member is kept as {@link JsonObject#NULL}. */
  public JsonObject patch() {
    return object(-1, true);
  }

  /** Passes over a value. */
  public void skip() {
    tokens.skip();
  }

  public boolean isNull() {
    return tokens.current() == JsonToken.VALUE_NULL;
  }

  public boolean isString() {
    return tokens.current() == JsonToken.VALUE_STRING;
  }

  public boolean isObject() {
    return tokens.current() == JsonToken.START_OBJECT;
  }

  boolean isBoolean() {
    return tokens.current().isBoolean();
  }

  boolean isNumber() {
    return tokens.current().isNumeric();
  }

  Object presentValue() {
    return Objects.requireNonNull(value());
  }

  void enterObject() {
    if (!isObject()) {
      throw tokens.expected("an object");
    }
  }

  /** Moves to the next member's value and gives its name, or gives null at the object's end. */
  @Nullable String nextMember() {
    if (tokens.next() == JsonToken.END_OBJECT) {
      return null;
    }
    String name = tokens.text();

    tokens.next();
    return name;
  }

  void enterArray() {
    if (tokens.current() != JsonToken.START_ARRAY) {
      throw tokens.expected("an array");
    }
  }

  boolean nextItem() {
    hold(SLOT_BYTES);
    return nextUnheldItem();
  }

  /** For a caller that says itself what it {@link #hold}s. */
  boolean nextUnheldItem() {
    return tokens.next() != JsonToken.END_ARRAY;
  }

  /** Says that nothing read so far is held on this input's account any more. */
  void release() {
    heldBytes = 0;
  }

  static HatcheryException repeated(String name) {
    return HatcheryException.invalid("the member " + Wording.quote(name) + " is given twice");
  }

  /** What to throw when a parser cannot even be opened. */
  static RuntimeException unreadable(IOException e) {
    return e instanceof CharConversionException
        ? new HatcheryException(ErrorCode.INVALID_JSON, "malformed text: save it as UTF-8")
        : new UncheckedIOException(e);
  }

  private @Nullable Object value(int depth, boolean keepsNulls) {
    return switch (tokens.current()) {
      case VALUE_NULL -> null;
      case VALUE_TRUE, VALUE_FALSE -> bool();
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> tokens.number();
      case VALUE_STRING -> text();
      case START_ARRAY -> array(depth);
      case START_OBJECT -> object(depth, keepsNulls);
      default -> throw tokens.expected("a JSON value");
    };
  }

  private JsonArray array(int depth) {
    enterArray();
    descend(depth);
    List<@Nullable Object> items = new ArrayList<>();
    while (nextItem()) {
      items.add(value(depth + 1, false));
    }
    return items.isEmpty() ? JsonArray.EMPTY : JsonArray.wrap(items.toArray());
  }

  /** A depth of -1 is that of an entity's data, whose members are fields. */
  private JsonObject object(int depth, boolean keepsNulls) {
    enterObject();
    descend(depth);
    SortedMap<String, Object> members = new TreeMap<>();
    for (String name = nextMember(); name != null; name = nextMember()) {
      holdKey(name);
      Object value = depth < 0 ? field(name, keepsNulls) : value(depth + 1, keepsNulls);
      if (members.put(name, value == null ? JsonObject.NULL : value) != null) {
        throw repeated(name);
      }
    }
    if (!keepsNulls) {
      members.values().removeIf(JsonObject.NULL::equals);
    }
    return members.isEmpty()
        ? JsonObject.EMPTY
        : ValueInternals.object(
            members.keySet().toArray(new String[0]), members.values().toArray());
  }

  private @Nullable Object field(String name, boolean keepsNulls) {
    try {
      return value(0, keepsNulls);
    } catch (HatcheryException e) {
      throw e.with(problem -> problem.withField(name));
    }
  }

  private void descend(int depth) {
    hold(SLOT_BYTES);
    if (depth >= MAX_VALUE_DEPTH) {
      throw new HatcheryException(
          ErrorCode.TOO_LARGE,
          "a value is nested past the limit of " + MAX_VALUE_DEPTH + " levels");
    }
  }

  private String text() {
    String text = tokens.text();
    hold(Values.bytes(text));
    return text;
  }

  private void holdKey(String name) {
    hold(JsonObject.slotBytes(name));
  }

  void hold(long bytes) {
    heldBytes += bytes;
    if (heldBytes > maxHeldBytes) {
      throw new HatcheryException(
          ErrorCode.TOO_LARGE,
          "this part of the document is past the limit of " + maxHeldBytes + " bytes in memory");
    }
  }
}
