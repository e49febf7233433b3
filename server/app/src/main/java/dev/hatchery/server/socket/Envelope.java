package dev.hatchery.server.socket;

import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.json.JsonInput;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a first pass over a message finds: enough to address a refusal, and to check permission
 * before any of the rest is interpreted.
 *
 * @param members the names of all its members that are not null
 * @param sub the subscription that it is about, if it is about one
 */
record Envelope(
    Set<String> members, @Nullable String type, @Nullable Object ref, @Nullable String sub) {
  static final Envelope UNREADABLE = new Envelope(Set.of(), null, null, null);
  private static final String DEFAULT_SUB = "default";
  private static final int MAX_LABEL_CHARS = 128;

  static Envelope read(JsonInput in) {
    Map<String, Object> labels = new HashMap<>();
    Set<String> members =
        in.map(
                (name, value) -> {
                  switch (name) {
                    case "type", "sub" -> labels.put(name, label(name, value));
                    case "ref" ->
                        labels.put(name, value.isString() ? label(name, value) : value.number());
                    default -> value.skip();
                  }
                  return name;
                })
            .keySet();
    String type = (String) labels.get("type");
    boolean hasSub = "subscribe".equals(type) || "unsubscribe".equals(type);
    return new Envelope(
        members,
        type,
        labels.get("ref"),
        hasSub ? (String) labels.getOrDefault("sub", DEFAULT_SUB) : null);
  }

  private static String label(String name, JsonInput value) {
    String text = value.string();
    if (text.length() > MAX_LABEL_CHARS) {
      throw new HatcheryException(
          ErrorCode.TOO_LARGE,
          "'" + name + "' is over the limit of " + MAX_LABEL_CHARS + " characters");
    }
    return text;
  }
}
