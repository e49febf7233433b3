package dev.hatchery.server.host.publish;

import dev.hatchery.server.host.model.PrintedLine;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The latest lines that scripts printed, bounded in count and size. Thread-safe. */
public final class PrintLog {
  public static final int MAX_LINES = 1000;
  static final int MAX_CHARS = 128 * 1024;

  /** What a line takes besides its characters. */
  private static final long LINE_BYTES = 80;

  private final Deque<PrintedLine> lines = new ArrayDeque<>(0);
  private long chars;

  public synchronized void add(PrintedLine line) {
    lines.add(line);
    chars += line.text().length();
    while (lines.size() > MAX_LINES || (chars > MAX_CHARS && lines.size() > 1)) {
      chars -= lines.remove().text().length();
    }
  }

  /** Drops the oldest lines, but never the latest, until the rest take no more than this. */
  public synchronized void trimTo(long maxBytes) {
    while (bytes() > maxBytes && lines.size() > 1) {
      chars -= lines.remove().text().length();
    }
  }

  public synchronized long bytes() {
    return Character.BYTES * chars + LINE_BYTES * lines.size();
  }

  public synchronized List<PrintedLine> after(long id) {
    return lines.stream().filter(line -> line.id() > id).toList();
  }
}
