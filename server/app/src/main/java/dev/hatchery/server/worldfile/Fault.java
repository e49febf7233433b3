package dev.hatchery.server.worldfile;

import dev.hatchery.engine.error.Problem;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A failure and its place in a world, whether the engine or a server reported it.
 *
 * @param line of the module's script if there is a module, else of the system's
 */
public record Fault(
    String detail,
    @Nullable String system,
    @Nullable String module,
    @Nullable Integer line,
    @Nullable Long entity,
    @Nullable Long tick) {

  public Fault {
    // Lua starts its messages with the place, which would then be said twice.
    String prefix =
        (module == null ? Objects.toString(system, "eval") : module) + ":" + line + ": ";
    detail = detail.startsWith(prefix) ? detail.substring(prefix.length()) : detail;
  }

  public static Fault of(Problem p) {
    return new Fault(p.detail(), p.system(), p.module(), p.line(), p.entity(), p.tick());
  }

  /** One sentence, with what is known of the place. */
  public String describe() {
    StringJoiner place = new StringJoiner(", ", " (", ")").setEmptyValue("");
    add(place, "system", system);
    add(place, "module", module);
    add(place, "line", line);
    add(place, "entity", entity);
    add(place, "tick", tick);
    return detail + place;
  }

  Fault withoutLine() {
    return new Fault(detail, system, module, null, entity, tick);
  }

  private static void add(StringJoiner place, String label, @Nullable Object value) {
    if (value != null) {
      place.add(label + " " + value);
    }
  }
}
