package dev.hatchery.server.host.writer;

import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.error.Wording;
import dev.hatchery.engine.model.Names;
import dev.hatchery.engine.value.ValuePaths;
import java.text.Normalizer;
import java.util.List;

/**
 * The ticks that a request asks for.
 *
 * @param tick the first; the others have no ops
 * @param collect paths into the resources
 */
record TickPlan(long count, Command.Tick tick, List<String> collect) {
  TickPlan {
    if (count < 0) {
      throw HatcheryException.invalid("'count' must not be negative");
    }
    if (count == 0 && !tick.ops().isEmpty()) {
      throw HatcheryException.invalid("'ops' commit with the first tick, so 'count' cannot be 0");
    }
    collect = collect.stream().map(TickPlan::checkPath).distinct().toList();
    if (collect.contains("tick")) {
      throw HatcheryException.invalid("'collect' cannot name 'tick', which every row has already");
    }
  }

  /** A path starts as a resource's name does. The members after that may be called anything. */
  private static String checkPath(String path) {
    int dot = path.indexOf('.');
    if (dot <= 0) {
      return Names.check("resource", path);
    }
    if (path.length() > ValuePaths.MAX_LENGTH) {
      throw HatcheryException.invalid(
          "the path "
              + Wording.quote(path)
              + " is longer than "
              + ValuePaths.MAX_LENGTH
              + " characters");
    }
    Names.check("resource", path.substring(0, dot));
    return Normalizer.normalize(path, Normalizer.Form.NFC);
  }
}
