package dev.hatchery.benchmarks.engine;

import com.artemis.Archetype;
import com.artemis.ArchetypeBuilder;
import com.artemis.Aspect;
import com.artemis.ComponentMapper;
import com.artemis.EntitySubscription;
import com.artemis.World;
import com.artemis.utils.IntBag;
import java.util.List;
import java.util.stream.IntStream;

/** The work in Artemis-odb, over a subscription's raw ids with component mappers. */
final class ArtemisWorld implements Contender {
  private final World world = new World();
  private final ComponentMapper<Peer.Position> positions = world.getMapper(Peer.Position.class);
  private final ComponentMapper<Peer.Velocity> velocities = world.getMapper(Peer.Velocity.class);
  private final ComponentMapper<Peer.Tag0> tags = world.getMapper(Peer.Tag0.class);
  private final Archetype body =
      new ArchetypeBuilder().add(Peer.Position.class).add(Peer.Velocity.class).build(world);
  private final EntitySubscription bodies =
      world
          .getAspectSubscriptionManager()
          .get(Aspect.all(List.of(Peer.Position.class, Peer.Velocity.class)));
  private final EntitySubscription tagged =
      world.getAspectSubscriptionManager().get(Aspect.all(List.of(Peer.Tag0.class)));
  private final Peer.Work work;
  private boolean adding;

  ArtemisWorld(int count, int archetypes, Peer.Work work) {
    this.work = work;
    for (int i = 1; i <= count; i++) {
      int entity = world.create(body);
      positions.get(entity).of(i);
      velocities.get(entity).of(i);
      Peer.tags(i % archetypes).forEach(tag -> world.edit(entity).add(tag));
    }
    world.process();
  }

  @Override
  public void tick() {
    IntBag active = bodies.getEntities();
    int[] ids = active.getData();
    int size = active.size();
    switch (work) {
      case MOVE -> {
        for (int i = 0; i < size; i++) {
          Peer.move(positions.get(ids[i]), velocities.get(ids[i]));
        }
      }
      case BOUNCE -> {
        for (int i = 0; i < size; i++) {
          Peer.bounce(positions.get(ids[i]), velocities.get(ids[i]));
        }
      }
      case SPAWN_AND_DELETE -> replace(ids, size);
      case TAG_AND_UNTAG -> {
        adding = !adding;
        for (int i = 0; i < size; i++) {
          tags.set(ids[i], adding);
        }
      }
    }
    world.process();
  }

  private void replace(int[] ids, int size) {
    for (int i = 0; i < size; i++) {
      world.delete(ids[i]);
      int entity = world.create(body);
      positions.get(entity).x = 1;
      positions.get(entity).y = 2;
      velocities.get(entity).x = 3;
      velocities.get(entity).y = 4;
    }
  }

  @Override
  public double checksum() {
    IntBag active = bodies.getEntities();
    double sum =
        IntStream.range(0, active.size())
            .mapToObj(i -> positions.get(active.get(i)))
            .mapToDouble(position -> position.x + position.y)
            .sum();
    return sum + (work == Peer.Work.TAG_AND_UNTAG ? tagged.getEntities().size() : 0);
  }
}
