package dev.hatchery.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.model.Query;
import java.util.List;
import java.util.stream.Stream;

/** Any text is a query whose own text parses alike, or is refused as one. */
final class QueryTarget {
  private QueryTarget() {}

  static List<byte[]> seeds() {
    return Stream.of(
            "red|blue, !dead", "pos:in vel?out temp:new eid:in", "REMOVED a:absent Zoe\u0308")
        .map(text -> text.getBytes(UTF_8))
        .toList();
  }

  static void check(byte[] input) {
    Query query;
    try {
      query = Query.parseForSystem(new String(input, UTF_8));
    } catch (HatcheryException e) {
      assertThat(e.code()).isIn(ErrorCode.INVALID_QUERY, ErrorCode.TOO_LARGE);
      return;
    }
    assertThat(Query.parseForSystem(query.text())).isEqualTo(query);
  }
}
