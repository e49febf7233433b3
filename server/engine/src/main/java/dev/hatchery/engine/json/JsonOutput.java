package dev.hatchery.engine.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.core.json.JsonGeneratorImpl;
import dev.hatchery.engine.value.JsonArray;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.Values;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes values so that {@link JsonInput} reads back the same bits. A failure of the destination is
 * an {@link UncheckedIOException}. Owned by one thread at a time.
 */
public final class JsonOutput {
  private static final JsonFactory JSON = Formats.json();
  private static final JsonFactory CBOR = Formats.cbor();

  private interface Step {
    void take() throws IOException;
  }

  private final JsonGenerator generator;

  public JsonOutput(JsonGenerator generator) {
    this.generator = generator;
  }

  /** What the writer writes, as JSON in UTF-8. */
  public static byte[] json(Consumer<JsonOutput> writer) {
    return bytes(JSON, writer);
  }

  public static byte[] cbor(Consumer<JsonOutput> writer) {
    return bytes(CBOR, writer);
  }

  /** Streams JSON to the destination, which is left open. */
  public static void json(OutputStream destination, Consumer<JsonOutput> writer) {
    write(JSON, destination, writer);
  }

  /** Streams CBOR to the destination, which is left open. */
  public static void cbor(OutputStream destination, Consumer<JsonOutput> writer) {
    write(CBOR, destination, writer);
  }

  /** Starts an object. */
  public JsonOutput begin() {
    return attempt(generator::writeStartObject);
  }

  /** Ends an object. */
  public JsonOutput end() {
    return attempt(generator::writeEndObject);
  }

  /** Writes a member's name, which its value must follow. */
  public JsonOutput name(String name) {
    return attempt(() -> generator.writeFieldName(name));
  }

  /** Writes a stored value, a {@code Long} or {@code Integer}, or an {@code Iterable} of these. */
  public JsonOutput value(@Nullable Object value) {
    return attempt(() -> writeValue(value));
  }

  public <T> JsonOutput array(Iterable<T> items, BiConsumer<JsonOutput, T> writer) {
    attempt(generator::writeStartArray);
    items.forEach(item -> writer.accept(this, item));
    return attempt(generator::writeEndArray);
  }

  /** Writes that many of an array's items: numbers, or else whether each is other than 0. */
  void cells(double[] cells, int count, boolean areBooleans) {
    attempt(
        () -> {
          for (int i = 0; i < count; i++) {
            if (areBooleans) {
              generator.writeBoolean(cells[i] != 0);
            } else {
              writeNumber(cells[i]);
            }
          }
        });
  }

  /** Writes a member as {@link #value} does, unless it is null. */
  public JsonOutput put(String name, @Nullable Object value) {
    return value == null ? this : name(name).value(value);
  }

  /** Writes a member with the given writer, unless it is null. */
  public <T> JsonOutput put(String name, @Nullable T value, BiConsumer<JsonOutput, T> writer) {
    if (value != null) {
      writer.accept(name(name), value);
    }
    return this;
  }

  /** Writes a member that is an array. */
  public <T> JsonOutput putArray(String name, Iterable<T> items, BiConsumer<JsonOutput, T> writer) {
    return name(name).array(items, writer);
  }

  /** Writes a member that is an array of values, unless it is empty. */
  public JsonOutput putIfAny(String name, Iterable<?> items) {
    return items.iterator().hasNext() ? put(name, items) : this;
  }

  private void writeValue(@Nullable Object value) throws IOException {
    if (value instanceof Double number) {
      writeNumber(number);
    } else if (value instanceof String text) {
      generator.writeString(text);
    } else if (value instanceof JsonObject object) {
      generator.writeStartObject();
      for (int i = 0; i < object.size(); i++) {
        generator.writeFieldName(object.key(i));
        writeValue(object.value(i));
      }
      generator.writeEndObject();
    } else if (value instanceof Long || value instanceof Integer) {
      generator.writeNumber(((Number) value).longValue());
    } else if (value instanceof Boolean truth) {
      generator.writeBoolean(truth);
    } else if (value instanceof JsonArray array) {
      writeValue(array.items());
    } else if (value instanceof Iterable<?> items) {
      generator.writeStartArray();
      for (Object item : items) {
        writeValue(item);
      }
      generator.writeEndArray();
    } else if (value == null || value == JsonObject.NULL) {
      generator.writeNull();
    } else {
      throw new IllegalArgumentException("cannot write a " + value.getClass().getName());
    }
  }

  private void writeNumber(double number) throws IOException {
    if (Values.isExactWhole(number)) {
      generator.writeNumber((long) number);
    } else if (number == Math.rint(number) && generator instanceof JsonGeneratorImpl) {
      // An integer literal this large would be refused; with an exponent it reads as a float.
      BigDecimal digits = new BigDecimal(NumberOutput.toString(number, true)).stripTrailingZeros();
      generator.writeNumber(digits.unscaledValue() + "e" + -digits.scale());
    } else {
      generator.writeNumber(number);
    }
  }

  private JsonOutput attempt(Step step) {
    try {
      step.take();
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static byte[] bytes(JsonFactory format, Consumer<JsonOutput> writer) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    write(format, bytes, writer);
    return bytes.toByteArray();
  }

  private static void write(
      JsonFactory format, OutputStream destination, Consumer<JsonOutput> writer) {
    try (JsonGenerator generator = format.createGenerator(destination)) {
      generator.disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET);
      writer.accept(new JsonOutput(generator));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
