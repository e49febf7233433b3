package dev.hatchery.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.hatchery.engine.model.SystemStatus;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A repacking can leave a short page before a full one, and a column can be shorter than its page.
 * Such a world must run like a copy that has no gaps in its rows.
 */
class ShortPagesTest {
  private static final String DOCUMENT =
      """
      {components: {foe: {type: 'entity'}, heat: {type: 'float'}, level: {type: 'byte'}},
       resources: {sum: 0}}""";

  /** Takes how many rows the first page keeps. Only each page's first rows have some fields. */
  private static final String POPULATE =
      """
      for i = 1, 2048 do
        local e = world.ent('m', {n = i %% 50, seen = 0, pos = {x = i %% 40, y = i // 40}})
        if (i - 1) %% 1024 < 12 then e.early, e.heat, e.level, e.word = i, i, i %% 7, 'a' end
      end
      for id = %d + 1, 1024 do world.del(id) end
      for e in world.select('m') do e.foe = world.pick('m') end""";

  /** One a line: a system's members, a bar, and its script. */
  private static final String SYSTEMS =
      """
      query: 'm' | function(e) e.pos.x += math.random() - 0.5 end
      query: 'm' | function(e) if e.early then e.early += 1 e.heat += 0.1 e.level += 1 end end
      query: 'm', combine: 2, within: 1 | function(a, b) a.seen += b.id b.seen += 1 end
      query: 'm', order: 'random' | function(e) world.pick('m').n += 1 e.word = e.word and e.word .. 'b' end
      query: 'm' | function(e) e.seen += #world.near(e, 1.5, 'm') + #world.find('n', e.n) end
      query: 'm' | function(e) e.pos.y += 0.3 e.seen += #world.near(e, 1.5, 'm', {live = true}) end
      query: 'm' | function(e) e.pos.mass = not e.pos.mass and e.n or nil if e.foe then e.foe.seen += 1 end end
      query: 'm', when: 'changed', fields: ['early', 'n'] | function(e) world.res.sum += e.id end
      stage: 'update' | function() for e in world.select('m') do e.seen += (e.early or 0) + #(e.word or '') end end
      stage: 'update' | function() world.del(world.pick('m')) world.ent('m', {n = 0, seen = 0, pos = {x = 1, y = 1}}) end
      """;

  /** Arrays hold 16, 128 or 1,024 cells. */
  @ParameterizedTest
  @ValueSource(ints = {1, 16, 17, 128, 129})
  void gapsInTheRowsChangeNothing(int kept) {
    TestWorld gapped = new TestWorld(DOCUMENT);
    gapped.eval(POPULATE.formatted(kept));
    List<String> systems = SYSTEMS.lines().toList();
    for (int i = 0; i < systems.size(); i++) {
      String[] parts = systems.get(i).split(" \\| ", 2);
      gapped.system("s" + i, parts[0], parts[1]);
    }
    TestWorld packed = gapped.reimported();
    assertThat(gapped.world.snapshot().rows().page(0).size()).isEqualTo(kept);
    assertThat(packed.world.snapshot().rows().end()).isEqualTo(kept + 1024);

    for (int tick = 0; tick < 4; tick++) {
      assertThat(gapped.tick().errors()).isEmpty();
      assertThat(packed.tick().errors()).isEmpty();
      assertThat(steps(gapped)).isEqualTo(steps(packed));
    }

    assertThat(gapped.entities()).isEqualTo(packed.entities());
    assertThat(gapped.resource("sum")).isEqualTo(packed.resource("sum"));
    assertThat(gapped.world.bytes()).isEqualTo(packed.world.bytes());
    gapped.checkStorage();
    assertThat(gapped.world.systems())
        .allMatch(system -> system.specialized() || system.tier() == SystemStatus.Tier.KERNEL)
        .anyMatch(system -> system.tier() == SystemStatus.Tier.KERNEL);
  }

  private static List<Long> steps(TestWorld world) {
    return world.world.systems().stream().map(SystemStatus::lastSteps).toList();
  }
}
