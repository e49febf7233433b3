package dev.hatchery.engine.json;

import dev.hatchery.engine.command.Result;
import java.util.stream.LongStream;

/** What the ops of a batch give back. */
public final class ResultJson {
  private ResultJson() {}

  /** Writes the member {@code results}. */
  public static JsonOutput writeResults(JsonOutput out, Result.OfOps batch) {
    return out.putArray("results", batch.results(), ResultJson::write);
  }

  private static void write(JsonOutput out, Result result) {
    out.begin();
    if (result instanceof Result.Ids ids) {
      Iterable<Long> range =
          () -> LongStream.range(ids.first(), ids.first() + ids.count()).iterator();
      out.put("ids", range);
    } else if (result instanceof Result.Count matched) {
      out.put("count", matched.count());
    }
    out.end();
  }
}
