package dev.hatchery.benchmarks.engine;

import dev.dominion.ecs.api.Composition;
import dev.dominion.ecs.api.Dominion;
import dev.dominion.ecs.api.Entity;
import java.util.stream.Stream;

/** The work in Dominion, through its composition queries and prepared compositions. */
final class DominionWorld implements Contender {
  private final Dominion world;
  private final Composition.Of2<Peer.Position, Peer.Velocity> body;
  private final Entity[] entities;
  private final Peer.Tag0 tag = new Peer.Tag0();
  private final Peer.Work work;
  private boolean adding;

  DominionWorld(int count, int archetypes, Peer.Work work) {
    System.setProperty("dominion.show-banner", "false");
    this.work = work;
    world = Dominion.create();
    body = world.composition().of(Peer.Position.class, Peer.Velocity.class);
    entities = new Entity[count];
    for (int i = 1; i <= count; i++) {
      entities[i - 1] =
          world.createEntity(
              Stream.concat(
                      Stream.of(new Peer.Position().of(i), new Peer.Velocity().of(i)),
                      Peer.tags(i % archetypes).stream())
                  .toArray());
    }
  }

  @Override
  public void tick() {
    switch (work) {
      case MOVE -> {
        for (var match : world.findCompositionsWith(Peer.Position.class, Peer.Velocity.class)) {
          Peer.move(match.comp1(), match.comp2());
        }
      }
      case BOUNCE -> {
        for (var match : world.findCompositionsWith(Peer.Position.class, Peer.Velocity.class)) {
          Peer.bounce(match.comp1(), match.comp2());
        }
      }
      case SPAWN_AND_DELETE -> replace();
      case TAG_AND_UNTAG -> retag();
    }
  }

  private void replace() {
    for (int i = 0; i < entities.length; i++) {
      world.deleteEntity(entities[i]);
      Peer.Position position = new Peer.Position();
      Peer.Velocity velocity = new Peer.Velocity();
      position.x = 1;
      position.y = 2;
      velocity.x = 3;
      velocity.y = 4;
      entities[i] = world.createPreparedEntity(body.withValue(position, velocity));
    }
  }

  private void retag() {
    adding = !adding;
    for (Entity entity : entities) {
      if (adding) {
        entity.add(tag);
      } else {
        entity.removeType(Peer.Tag0.class);
      }
    }
  }

  @Override
  public double checksum() {
    double sum =
        world.findCompositionsWith(Peer.Position.class).stream()
            .mapToDouble(position -> position.x + position.y)
            .sum();
    return sum
        + (work == Peer.Work.TAG_AND_UNTAG
            ? world.findEntitiesWith(Peer.Tag0.class).stream().count()
            : 0);
  }

  @Override
  public void close() {
    world.close();
  }
}
