package dev.hatchery.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.hatchery.client.Diff;
import dev.hatchery.client.EvalResult;
import dev.hatchery.client.Hatchery;
import dev.hatchery.client.World;
import dev.hatchery.server.worldfile.TextFiles;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "eval", description = "Run Lua once in a world, and print what it returns.")
final class EvalCommand extends ClientCommand {
  @Parameters(index = "0", paramLabel = "WORLD", description = "The world's name.")
  private String world = "";

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "LUA",
      description = "Such as 'return world.count(\"egg\")'; - reads standard input.")
  private @Nullable String script;

  @Option(names = "--file", paramLabel = "FILE", description = "Run this file.")
  private @Nullable Path file;

  @Option(names = "--dry-run", description = "Change nothing, and say what would change.")
  private boolean dryRun;

  @Override
  void run(Hatchery hatchery) throws IOException {
    World target = dryRun ? hatchery.world(world).dryRun() : hatchery.world(world);
    EvalResult reply = target.eval(source());
    printNotes(reply.logs(), reply.warnings());
    JsonNode result = reply.result();
    if (json || !result.isNull()) {
      print(reply, result.toString());
    }
    Diff diff = reply.diff();
    if (!json && diff != null) {
      note("Would change: " + toJson(diff));
    }
  }

  private String source() throws IOException {
    if (file != null && script == null) {
      return TextFiles.read(file);
    }
    if (file != null || script == null) {
      throw misuse("Give the Lua to run, or --file, but not both.");
    }
    return script.equals("-") ? TextFiles.read(System.in) : script;
  }
}
