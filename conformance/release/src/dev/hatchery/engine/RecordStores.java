package dev.hatchery.engine;

import static dev.hatchery.engine.ReleasedServer.JSON;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.hatchery.engine.json.CommandCodec;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Writes stores.zip, which ReleasedStoresTest opens, into the folder given. */
public final class RecordStores {
  private static final int MOMENTS = 30;

  private final ReleasedServer server;

  private RecordStores(ReleasedServer server) {
    this.server = server;
  }

  public static void main(String[] arguments) throws IOException {
    Map<String, Recorder> scenarios = Scenarios.play("worlds.txt");
    List<Recorder> worlds = new ArrayList<>(scenarios.values());
    worlds.addAll(Scenarios.play("large.txt").values());
    worlds.addAll(RecordEngine.mixes(scenarios.get("base").export(), 6));

    Path target = Path.of(arguments[0], "stores.zip");
    Files.deleteIfExists(target);
    Path scratch = Files.createTempDirectory("hatchery-stores");
    try (FileSystem zip = FileSystems.newFileSystem(target, Map.of("create", "true"))) {
      JsonNode expected = null;
      for (String ending : List.of("killed", "stopped")) {
        Path data = scratch.resolve(ending);
        try (ReleasedServer server = new ReleasedServer(arguments[1], data)) {
          JsonNode served = new RecordStores(server).fill(worlds);
          if (expected != null && !expected.equals(served)) {
            throw new IllegalStateException("the same requests gave different worlds");
          }
          expected = served;
          if (ending.equals("stopped")) {
            server.stop();
          }
        }
        Files.createDirectory(zip.getPath(ending));
        for (String file : List.of("hatchery.db", "hatchery.db-wal")) {
          if (Files.exists(data.resolve(file))) {
            Files.copy(data.resolve(file), zip.getPath(ending, file));
          }
        }
      }
      Files.writeString(zip.getPath("expected.json"), expected.toString());
    } finally {
      try (Stream<Path> files = Files.walk(scratch)) {
        files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
      }
    }
  }

  private JsonNode fill(List<Recorder> worlds) throws IOException {
    List<String> names = new ArrayList<>();
    for (Recorder recorder : worlds) {
      String name = recorder.recording.name().replace(' ', '-');
      names.add(name);
      ObjectNode document = (ObjectNode) JSON.readTree(recorder.recording.export());
      server.call("POST", "", document.put("name", name));
      for (Recording.Step step : recorder.recording.steps()) {
        if (!step.trial()) {
          play("/" + name, step);
        }
      }
    }
    for (String name : List.of("removed", "runaways", "large")) {
      String fork = name + "-fork";
      names.add(fork);
      server.call(
          "POST", "/" + name + "/fork", "{\"name\": \"" + fork + "\", \"at\": 3, \"seed\": 9}");
      server.call("POST", "/" + fork + "/tick", "{\"count\": 3}");
      server.call("POST", "/" + name + "/rewind", "{\"to\": 5}");
      server.call("POST", "/" + name + "/eval", "{\"script\": \"world.ent('late')\"}");
      server.call("POST", "/" + name + "/tick", "{\"count\": 4}");
    }
    ObjectNode expected = JSON.createObjectNode();
    for (String name : names) {
      expected.set(name, describe("/" + name));
    }
    return expected;
  }

  private void play(String world, Recording.Step step) throws IOException {
    HttpResponse<String> reply =
        step.command() == null
            ? setLimits(world, step.limits())
            : send(
                world,
                JSON.readTree(Recording.text(out -> CommandCodec.write(out, step.command()))));
    if (reply != null && reply.statusCode() >= 300 != JSON.readTree(step.seen()).has("refused")) {
      throw new IllegalStateException(world + ": " + reply.body() + ", but " + step.seen());
    }
  }

  private HttpResponse<String> setLimits(String world, Map<String, Long> limits)
      throws IOException {
    ObjectNode document = (ObjectNode) server.call("GET", world + "/export", "");
    document.retain("name", "hz", "position", "components", "templates", "modules", "systems");
    return server.send("POST", world + "/apply", document.set("limits", JSON.valueToTree(limits)));
  }

  /** Sends a logged command as a request. Null for those that take a socket or a clock. */
  private HttpResponse<String> send(String world, JsonNode command) {
    String kind = command.fieldNames().next();
    JsonNode body = command.get(kind);
    String name = body.path("name").asText();
    return switch (kind) {
      case "tick", "eval" -> server.send("POST", world + "/" + kind, body);
      case "run" -> server.send("POST", world + "/systems/" + name + "/run", "{}");
      case "batch" ->
          server.send("POST", world + "/batch", JSON.createObjectNode().set("ops", body));
      case "patch" ->
          server.send(
              "PATCH",
              world + "/entities/" + body.get("id"),
              JSON.createObjectNode().set("data", body.get("data")));
      case "delete" -> server.send("DELETE", world + "/entities/" + body, "");
      case "setResource" ->
          body.has("value")
              ? server.send("PUT", world + "/resources/" + name, body.get("value"))
              : server.send("DELETE", world + "/resources/" + name, "");
      case "event" ->
          server.send(
              "POST",
              world + "/events",
              JSON.createObjectNode().put("name", name).set("data", body.get("value")));
      case "clearEvents" -> server.send("DELETE", world + "/events", "");
      case "define", "undefine" -> {
        String path = world + "/" + body.fieldNames().next() + "s/";
        JsonNode named = body.elements().next();
        yield kind.equals("define")
            ? server.send("PUT", path + named.fieldNames().next(), named.elements().next())
            : server.send("DELETE", path + named.asText(), "");
      }
      case "joined", "left", "hz" -> null;
      default -> throw new IllegalArgumentException("no request for " + kind);
    };
  }

  private JsonNode describe(String world) throws IOException {
    JsonNode summary = server.call("GET", world, "");
    JsonNode export = server.call("GET", world + "/export", "");
    Recording copy = new Recording(world, export.toString(), List.of());
    if (world.startsWith("/large") && copy.open(EngineOptions.standard()).bytes() <= 1 << 20) {
      throw new IllegalStateException(world + " is not over 1 MiB");
    }
    long tick = summary.get("tick").asLong();
    long seq = summary.get("seq").asLong();
    ObjectNode found = JSON.createObjectNode().put("tick", tick).put("seq", seq);
    found.set("hash", server.call("GET", world + "/hash", "").get("hash"));
    found.set("at", hashes(world + "/hash?at=", tick));
    found.set("atSeq", hashes(world + "/hash?atSeq=", seq));
    return found.set("export", export);
  }

  /** The hashes at evenly spread moments, without those that a fork or a rewind left out. */
  private JsonNode hashes(String path, long last) throws IOException {
    ObjectNode hashes = JSON.createObjectNode();
    for (long moment = last; moment >= 0; moment -= 1 + last / MOMENTS) {
      HttpResponse<String> reply = server.send("GET", path + moment, "");
      if (reply.statusCode() == 200) {
        hashes.set(String.valueOf(moment), JSON.readTree(reply.body()).get("hash"));
      } else if (reply.statusCode() != 404 && reply.statusCode() != 410) {
        throw new IOException(path + moment + ": " + reply.body());
      }
    }
    return hashes;
  }
}
