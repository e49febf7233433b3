package dev.hatchery.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.command.Op;
import dev.hatchery.engine.model.Diff;
import dev.hatchery.engine.model.Entity;
import dev.hatchery.engine.model.Filter;
import dev.hatchery.engine.model.Groups;
import dev.hatchery.engine.model.Query;
import dev.hatchery.engine.model.Spawn;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.value.JsonObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random histories give what a plain map of entities gives, and old snapshots never change. */
class ModelAgreementTest {
  private static final List<String> TAGS = List.of("a", "b", "c", "d");
  private static final List<String> FIELDS = List.of("x", "y", "pos", "name", "bag");
  private static final List<String> QUERIES = List.of("", "a", "a,b", "!c", "a|d !b");

  private record Past(Snapshot snapshot, List<Entity> entities) {}

  private final TestWorld world = new TestWorld();
  private final List<Past> pasts = new ArrayList<>();
  private TreeMap<Long, Entity> model = new TreeMap<>();
  private long nextId = 1;
  private Random random;

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6})
  void aWorldFollowsThePlainModel(long seed) {
    random = new Random(seed);
    world.system(
        "move",
        "query: 'a', onError: 'skipEntity'",
        "function(e) e.y = (e.y or 0) + 1 e.x = e.x + 1 end");
    world.system(
        "vandal",
        "query: '', onError: 'skip'",
        "function(e) e.x = 'lost' world.tag(e, 'b') world.ent('a', {y = 1}) if e.id % 3 == 0 then world.del(e) end if e.id >= world.res.last then error('no') end end");
    world.system(
        "bomb",
        "",
        "function() if world.res.armed then world.clear('a') world.ent('z') error('boom') end end");
    for (int step = 0; step < 120; step++) {
      switch (random.nextInt(10)) {
        case 0, 1 -> tick();
        case 2 -> failingBatch();
        default -> world.world.apply(new Command.Batch(randomOps()));
      }
      // Reading takes a snapshot, so some steps skip it, to reach the paths that write in place.
      if (random.nextInt(4) > 0) {
        check();
      }
    }
    check();
    for (Past past : pasts) {
      assertThat(past.snapshot.find(Filter.ALL, 0, Integer.MAX_VALUE)).isEqualTo(past.entities);
    }
  }

  private void check() {
    world.checkStorage();
    Snapshot now = world.world.snapshot();
    List<Entity> expected = List.copyOf(model.values());
    assertThat(world.entities()).isEqualTo(expected);
    String query = pick(QUERIES);
    assertThat(world.eval("return world.count('" + query + "')"))
        .isEqualTo((double) matching(query).size());
    if (!pasts.isEmpty()) {
      Past past = pick(pasts);
      assertThat(applied(past.entities, now.diffFrom(past.snapshot))).isEqualTo(expected);
    }
    pasts.add(new Past(now, expected));
  }

  private static List<Entity> applied(List<Entity> old, Diff diff) {
    TreeMap<Long, Entity> result = new TreeMap<>();
    Stream.concat(old.stream(), diff.entered().stream())
        .forEach(entity -> result.put(entity.id(), entity));
    diff.left().forEach(result::remove);
    for (Diff.Change change : diff.changed()) {
      Entity before = result.get(change.id());
      JsonObject data =
          before
              .data()
              .only(field -> !change.unset().contains(field) && change.set().get(field) == null)
              .merge(change.set());
      result.put(
          change.id(),
          new Entity(
              change.id(),
              change.tags() == null ? before.tags() : change.tags(),
              data,
              before.groups()));
    }
    return List.copyOf(result.values());
  }

  private void tick() {
    boolean fails = random.nextInt(3) == 0;
    world.batch(
        "[{op: 'setResource', name: 'armed', value: %s}, {op: 'setResource', name: 'last', value: %d}]"
            .formatted(fails, model.isEmpty() ? 0 : model.lastKey()));
    if (fails) {
      assertThat(TestWorld.refusal(world::tick).system()).isEqualTo("bomb");
      return;
    }
    world.tick();
    for (Entity entity : matching("a")) {
      Object y = entity.data().get("y");
      if (entity.data().get("x") instanceof Double x
          && (y == null || y.equals(false) || y instanceof Double)) {
        put(
            entity,
            entity.tags(),
            entity
                .data()
                .with("x", x + 1)
                .with("y", (y instanceof Double number ? number : 0) + 1));
      }
    }
  }

  private void failingBatch() {
    TreeMap<Long, Entity> before = new TreeMap<>(model);
    long idBefore = nextId;
    List<Op> ops = randomOps();
    ops.add(new Op.Expect(nextId, null));
    assertThat(TestWorld.refusal(() -> world.world.apply(new Command.Batch(ops))).op())
        .isEqualTo(ops.size() - 1);
    model = before;
    nextId = idBefore;
  }

  /** Makes ops, and applies them to the model. */
  private List<Op> randomOps() {
    List<Op> ops = new ArrayList<>();
    for (int i = random.nextInt(6); i >= 0; i--) {
      ops.add(model.isEmpty() || random.nextInt(4) == 0 ? spawn() : change());
    }
    return ops;
  }

  private Op spawn() {
    Spawn spawn =
        new Spawn(
            tags(),
            data(),
            Groups.NONE,
            null,
            null,
            random.nextInt(3) == 0 && model.size() < 2500 ? random.nextInt(900) : 1,
            null);
    for (long i = 0; i < spawn.count(); i++, nextId++) {
      model.put(
          nextId,
          new Entity(nextId, spawn.tags(), JsonObject.EMPTY.merge(spawn.data()), Groups.NONE));
    }
    return new Op.Create(spawn);
  }

  private Op change() {
    List<Entity> targets = List.of(pick(List.copyOf(model.values())));
    Op.Target target = new Op.ById(targets.get(0).id());
    if (random.nextInt(3) == 0) {
      String query = pick(QUERIES);
      int divisor = 1 + random.nextInt(40);
      targets = matching(query).stream().filter(entity -> entity.id() % divisor == 0).toList();
      target = new Op.Matching(new Filter(Query.parse(query), "e.id % " + divisor + " == 0"));
    }
    Tags tags = tags();
    JsonObject patch = data();
    int kind = random.nextInt(5);
    for (Entity entity : targets) {
      switch (kind) {
        case 0 -> model.remove(entity.id());
        case 1 -> put(entity, entity.tags().plus(tags), entity.data());
        case 2 -> put(entity, entity.tags().minus(tags), entity.data());
        default -> put(entity, entity.tags(), entity.data().merge(patch));
      }
    }
    return switch (kind) {
      case 0 -> new Op.Delete(target);
      case 1 -> new Op.Tag(target, tags);
      case 2 -> new Op.Untag(target, tags);
      default -> new Op.Update(target, patch);
    };
  }

  private Tags tags() {
    return Tags.of(TAGS.stream().filter(tag -> random.nextInt(3) == 0).toList());
  }

  private JsonObject data() {
    Map<String, Object> data = new HashMap<>();
    FIELDS.stream()
        .filter(field -> random.nextBoolean())
        .forEach(field -> data.put(field, value(field.length() == 1 ? 0.8 : 0.2, 0)));
    // Now and then, more fields than a page has columns.
    for (int i = model.size() > 100 && random.nextInt(60) == 0 ? 140 : 0; i > 0; i--) {
      data.put("f" + random.nextInt(600), value(0.8, 1));
    }
    return JsonObject.of(data);
  }

  private Object value(double chanceOfNumber, int depth) {
    if (random.nextDouble() < chanceOfNumber) {
      return random.nextInt(100);
    }
    return switch (random.nextInt(depth > 1 ? 4 : 7)) {
      case 0 -> random.nextBoolean();
      case 1 -> "text" + random.nextInt(3);
      case 2 -> JsonObject.NULL;
      case 3 -> List.of(1, "two");
      default -> Map.of(pick(List.of("x", "y")), value(0.7, depth + 1), "z", value(0.7, depth + 1));
    };
  }

  private List<Entity> matching(String text) {
    Query query = Query.parse(text);
    return model.values().stream().filter(entity -> query.matches(entity.tags())).toList();
  }

  private void put(Entity entity, Tags tags, JsonObject data) {
    model.put(entity.id(), new Entity(entity.id(), tags, data, Groups.NONE));
  }

  private <T> T pick(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }
}
