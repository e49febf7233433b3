package dev.hatchery.server.store;

import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

final class SqlKeyValues implements KeyValues {
  private static final String INSERT =
      "INSERT INTO hatchery_values VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET content = ";

  private final Database database;

  SqlKeyValues(Database database) {
    this.database = database;
  }

  @Override
  public String putIfAbsent(String key, String value) {
    String keepOld = INSERT + "hatchery_values.content RETURNING content";
    return write(sql -> sql.list(keepOld, row -> row.getString(1), key, value).get(0));
  }

  @Override
  public void put(String key, String value) {
    write(sql -> sql.update(INSERT + "excluded.content", key, value));
  }

  @Override
  public void remove(String key) {
    write(sql -> sql.update("DELETE FROM hatchery_values WHERE name = ?", key));
  }

  @Override
  public SortedMap<String, String> list(String prefix) {
    SortedMap<String, String> entries = new TreeMap<>();
    database
        .read(
            sql ->
                sql.list(
                    "SELECT name, content FROM hatchery_values WHERE substr(name, 1, ?) = ?",
                    row -> Map.entry(row.getString(1), row.getString(2)),
                    prefix.codePointCount(0, prefix.length()),
                    prefix))
        .forEach(entry -> entries.put(entry.getKey(), entry.getValue()));
    return entries;
  }

  private <T> T write(Database.Work<T> work) {
    return database.write(Format.guarding(work));
  }
}
