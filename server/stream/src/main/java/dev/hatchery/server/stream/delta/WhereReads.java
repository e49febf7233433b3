package dev.hatchery.server.stream.delta;

import dev.hatchery.engine.model.Filter;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a {@code where} expression can read, judged from its text. It errs only toward more. */
final class WhereReads {
  /** The ways to reach a variable without naming it. */
  private static final Pattern INDIRECTION = Pattern.compile("_ENV|_G|\\.\\.\\.");

  private static final Pattern ENTITY =
      Pattern.compile("(?<!\\w)e(?!\\w)(?:\\s*+\\.\\s*+([A-Za-z_]\\w*+))?");

  private WhereReads() {}

  static boolean mayReadPlayer(Filter filter) {
    String where = filter.where();
    return where != null && (where.contains("player") || INDIRECTION.matcher(where).find());
  }

  /**
   * The top-level fields that it can read, or null if it uses {@code e} other than as {@code
   * e.name}.
   */
  static @Nullable List<String> fieldsRead(Filter filter) {
    String where = filter.where() == null ? "" : filter.where();
    if (INDIRECTION.matcher(where).find()) {
      return null;
    }
    List<String> fields = new ArrayList<>();
    for (Matcher use = ENTITY.matcher(where); use.find(); ) {
      if (use.group(1) == null) {
        return null;
      }
      fields.add(use.group(1));
    }
    return fields.stream().sorted().distinct().toList();
  }
}
