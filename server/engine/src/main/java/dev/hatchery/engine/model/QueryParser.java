package dev.hatchery.engine.model;

import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.error.Wording;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Sorts the terms of one query by what they ask. */
final class QueryParser {
  private static final int MAX_TERMS = 256;
  private static final List<String> ACTIONS =
      List.of("in", "out", "update", "exist", "absent", "new");
  private static final Pattern SPACED_BAR = Pattern.compile("(?<!\\s)\\s*+\\|\\s*+");
  private static final Pattern BAR = Pattern.compile("\\|");

  private final String text;
  private final List<String> required = new ArrayList<>();
  private final List<String> excluded = new ArrayList<>();
  private final List<String> read = new ArrayList<>();
  private final List<String> written = new ArrayList<>();
  private final SortedSet<Tags> anyOf = new TreeSet<>();
  private boolean removed;

  QueryParser(String text) {
    this.text = text;
  }

  Query parse() {
    List<String> terms = Names.split(SPACED_BAR.matcher(text).replaceAll("|"));
    if (terms.size() + text.chars().filter(c -> c == '|').count() > MAX_TERMS) {
      throw new HatcheryException(
          ErrorCode.TOO_LARGE, "a query may name at most " + MAX_TERMS + " tags");
    }
    for (String term : terms) {
      try {
        add(term);
      } catch (HatcheryException e) {
        throw new HatcheryException(
            ErrorCode.INVALID_QUERY,
            "in the query term " + Wording.quote(term) + ": " + e.getMessage());
      }
    }
    Query.Condition condition =
        new Query.Condition(Tags.of(required), Tags.of(excluded), List.copyOf(anyOf));
    return new Query(text, condition, Tags.of(read).minus(Tags.of(written)), removed);
  }

  private void add(String term) {
    int mark = Math.max(term.indexOf(':'), term.indexOf('?'));
    if (term.equals("REMOVED") || term.equals("REMOVED:exist")) {
      removed = true;
    } else if (term.contains("|")) {
      anyOf.add(Tags.of(List.of(BAR.split(term, -1))));
    } else if (term.startsWith("!")) {
      excluded.add(Names.tag(term.substring(1)));
    } else if (mark < 0) {
      required.add(Names.tag(term));
    } else if (!term.equals("id:in") && !term.equals("eid:in")) {
      addAction(
          Names.tag(term.substring(0, mark)), term.charAt(mark) == '?', term.substring(mark + 1));
    }
  }

  private void addAction(String tag, boolean optional, String action) {
    switch (action) {
      case "in" -> read.add(tag);
      case "out", "update", "new" -> written.add(tag);
      case "exist", "absent" -> {
        if (optional) {
          throw HatcheryException.invalid("'?' goes with in, out or update");
        }
      }
      default ->
          throw HatcheryException.invalid(
              "the action must be one of "
                  + String.join(", ", ACTIONS)
                  + Wording.didYouMean(action, ACTIONS));
    }
    if (action.equals("absent")) {
      excluded.add(tag);
    } else if (!optional && !action.equals("new")) {
      required.add(tag);
    }
  }
}
