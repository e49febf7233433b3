package dev.hatchery.cli;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Prints for people. Users' text can hold control characters, and none reaches the terminal. */
final class Terminal {
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\t]]");

  private Terminal() {}

  /** Prints one line. Escapes are spelt as in JSON, so a line of JSON keeps its meaning. */
  static void line(PrintWriter out, String text) {
    out.println(escaped(text));
    out.flush();
  }

  /** Prints rows in aligned columns. */
  static void table(PrintWriter out, List<List<String>> rows) {
    int[] widths = new int[rows.get(0).size() - 1];
    for (List<String> row : rows) {
      for (int column = 0; column < widths.length; column++) {
        widths[column] = Math.max(widths[column], row.get(column).length());
      }
    }
    for (List<String> row : rows) {
      List<String> cells = new ArrayList<>(row);
      for (int column = 0; column < widths.length; column++) {
        cells.set(column, row.get(column) + " ".repeat(widths[column] - row.get(column).length()));
      }
      out.print(escaped(String.join("  ", cells).stripTrailing()) + System.lineSeparator());
    }
    out.flush();
  }

  private static String escaped(String text) {
    return CONTROL
        .matcher(text)
        .replaceAll(c -> Matcher.quoteReplacement("\\u%04x".formatted((int) c.group().charAt(0))));
  }
}
