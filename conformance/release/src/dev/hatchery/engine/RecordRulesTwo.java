package dev.hatchery.engine;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Writes the recordings that RulesTwoTest replays, into the folder given. */
public final class RecordRulesTwo {
  private RecordRulesTwo() {}

  public static void main(String[] arguments) throws IOException {
    Path folder = Path.of(arguments[0]);
    Recording.Extras extras = new RulesTwoExtras();
    Recordings recordings = new Recordings(extras);
    Map<String, Recorder> scenarios = Scenarios.play("rules-2/worlds.txt", extras);
    scenarios.putAll(Scenarios.play("worlds.txt", extras));
    Recordings.write(folder, "scenarios", scenarios.values());
    Recordings.write(folder, "large", Scenarios.play("rules-2/large.txt", extras).values());
    Recordings.write(folder, "edges", Scenarios.play("rules-2/edges.txt", extras).values());

    String field = scenarios.get("field").export();
    String base = scenarios.get("base").export();
    List<Recorder> snippets = new ArrayList<>(recordings.snippets(field, "rules-2/snippets.txt"));
    snippets.addAll(recordings.snippets(base, "snippets.txt"));
    Recordings.write(folder, "snippets", snippets);
    Recordings.write(
        folder,
        "mixes",
        recordings.mixes(field, "rules-2/snippets.txt", Recordings.REFERENCES, 12));
    Recordings.write(folder, "programs", recordings.programs());
    Recordings.write(folder, "systems", recordings.systems(40));
  }
}
