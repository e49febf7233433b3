package dev.hatchery.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.json.JsonOutput;
import dev.hatchery.engine.value.JsonObject;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVPrinter;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/**
 * A table of resources, a row for each tick. Each member of an object gets a column, and a new one
 * may turn up in any tick, so the rows wait in a file until the header is known. It belongs to one
 * thread.
 */
final class CollectedCsv implements Closeable {
  /** Objects whose keys keep changing would otherwise make every row as long as the whole run. */
  static final int MAX_COLUMNS = 16_384;

  private static final CSVFormat FORMAT =
      CSVFormat.RFC4180.builder().setRecordSeparator('\n').get();
  private static final Pattern FORMULA = Pattern.compile("[\\t\\r]|\\s*[=+\\-@]");

  /** The place in a row of each path of names. The tick has place 0. */
  private final Map<List<String>, Integer> columns = new LinkedHashMap<>();

  private final List<String> resources;
  private final Path spoolFile;
  private final CSVPrinter spool;

  CollectedCsv(List<String> resources) throws IOException {
    this.resources = resources;
    spoolFile = Files.createTempFile("hatchery-collect", ".csv");
    spoolFile.toFile().deleteOnExit();
    spool = FORMAT.print(Files.newBufferedWriter(spoolFile));
  }

  void addRow(long tick, Function<String, @Nullable Object> resource) throws IOException {
    List<String> row = new ArrayList<>(List.of(Long.toString(tick)));
    for (String name : resources) {
      addCells(row, List.of(name), resource.apply(name));
    }
    spool.printRecord(row);
  }

  /** The resources that have had no value in any row. */
  List<String> neverSeen() {
    return resources.stream()
        .filter(name -> columns.keySet().stream().noneMatch(path -> path.get(0).equals(name)))
        .toList();
  }

  void writeTo(Appendable destination) throws IOException {
    spool.flush();
    List<String> header = new ArrayList<>(List.of("tick"));
    columns.keySet().forEach(path -> header.add(asText(String.join(".", path))));
    FORMAT.printRecord(destination, header.toArray());
    try (CSVParser rows = FORMAT.parse(Files.newBufferedReader(spoolFile))) {
      for (CSVRecord row : rows) {
        FORMAT.printRecord(destination, (Object[]) Arrays.copyOf(row.values(), header.size()));
      }
    }
  }

  @Override
  public void close() throws IOException {
    spool.close();
    Files.delete(spoolFile);
  }

  private void addCells(List<String> row, List<String> path, @Nullable Object value) {
    if (value instanceof JsonObject object) {
      object.forEach(
          (name, member) ->
              addCells(row, Stream.concat(path.stream(), Stream.of(name)).toList(), member));
    } else if (value != null) {
      int place = columns.computeIfAbsent(path, this::nextPlace);
      while (row.size() <= place) {
        row.add("");
      }
      row.set(place, value instanceof String text ? asText(text) : asJson(value));
    }
  }

  private int nextPlace(List<String> path) {
    if (columns.size() + 1 == MAX_COLUMNS) {
      throw HatcheryException.invalid(
          "--collect needs more than " + MAX_COLUMNS + " columns, at " + String.join(".", path));
    }
    return columns.size() + 1;
  }

  /** A spreadsheet would run text that starts like a formula, but not behind an apostrophe. */
  private static String asText(String text) {
    return FORMULA.matcher(text).lookingAt() ? "'" + text : text;
  }

  private static String asJson(Object value) {
    return new String(JsonOutput.json(out -> out.value(value)), UTF_8);
  }
}
