package dev.hatchery.engine.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.dataformat.cbor.CBORFactory;
import com.fasterxml.jackson.dataformat.cbor.CBORGenerator;

/**
 * Jackson factories, set up for {@link JsonInput} and {@link JsonOutput}. A factory remembers the
 * member names that it has parsed, so take a new one (it is cheap) for each untrusted text.
 */
public final class Formats {
  private Formats() {}

  /** JSON. From bytes it reads UTF-8, UTF-16 and UTF-32, with or without a byte order mark. */
  public static JsonFactory json() {
    return json(Integer.MAX_VALUE);
  }

  /** JSON whose strings and member names may have at most this many characters. */
  public static JsonFactory json(int maxStringLength) {
    return JsonFactory.builder()
        .streamReadConstraints(constraints(maxStringLength))
        .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
        .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
        // Parsed only to be refused with the name of their field.
        .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
        .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
        // Also the only way to print doubles alike on every JDK.
        .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
        // A text that was cut short by a failure must not look whole.
        .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT)
        .build();
  }

  public static JsonFactory cbor() {
    return CBORFactory.builder()
        .streamReadConstraints(constraints(Integer.MAX_VALUE))
        .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
        .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
        .enable(CBORGenerator.Feature.LENIENT_UTF_ENCODING)
        .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT)
        .build();
  }

  private static StreamReadConstraints constraints(int maxStringLength) {
    return StreamReadConstraints.builder()
        .maxStringLength(maxStringLength)
        .maxNameLength(maxStringLength)
        .build();
  }
}
