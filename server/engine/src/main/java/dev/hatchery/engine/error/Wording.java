package dev.hatchery.engine.error;

import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.jspecify.annotations.Nullable;

/** Helps error messages to mention what a user wrote. */
public final class Wording {
  private static final int MAX_QUOTED_CHARS = 80;

  private Wording() {}

  /** The text in quotes, on one line, and cut if it is long. */
  public static String quote(String text) {
    StringBuilder quoted = new StringBuilder("'");
    text.codePoints()
        .limit(MAX_QUOTED_CHARS)
        .map(c -> Character.isISOControl(c) ? '?' : c)
        .forEach(quoted::appendCodePoint);
    return quoted.append(quoted.length() - 1 < text.length() ? "…'" : "'").toString();
  }

  /** The known word that {@code word} is most likely a slip for, or null if none is close. */
  public static @Nullable String nearest(String word, Iterable<String> known) {
    int allowed = word.length() <= 2 ? 0 : word.length() == 3 ? 1 : 2;
    LevenshteinDistance distance = new LevenshteinDistance(allowed);
    String lower = word.toLowerCase(Locale.ROOT);
    String best = null;
    int bestDistance = allowed + 1;
    for (String candidate : known) {
      int edits = distance.apply(lower, candidate.toLowerCase(Locale.ROOT));
      if (edits >= 0 && edits < bestDistance) {
        best = candidate;
        bestDistance = edits;
      }
    }
    return best;
  }

  /** A clause that suggests the nearest known word, or nothing. */
  public static String didYouMean(String word, Iterable<String> known) {
    String nearest = nearest(word, known);
    return nearest == null ? "" : "; did you mean " + quote(nearest) + "?";
  }
}
