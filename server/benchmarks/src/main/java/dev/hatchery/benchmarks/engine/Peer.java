package dev.hatchery.benchmarks.engine;

import com.artemis.Component;
import java.util.List;
import java.util.stream.IntStream;

/** The components and logic that both peer libraries use. Artemis-odb needs them public. */
public final class Peer {
  enum Work {
    MOVE,
    BOUNCE,
    SPAWN_AND_DELETE,
    TAG_AND_UNTAG
  }

  /** Where an entity is. */
  public static final class Position extends Component {
    double x;
    double y;

    Position of(int entity) {
      x = Noise.at(entity, 1) * 1000;
      y = Noise.at(entity, 2) * 1000;
      return this;
    }
  }

  /** How it moves. */
  public static final class Velocity extends Component {
    double x;
    double y;

    Velocity of(int entity) {
      x = Noise.at(entity, 3) * 200 - 100;
      y = Noise.at(entity, 4) * 200 - 100;
      return this;
    }
  }

  /** One of six tags whose combinations make 64 archetypes. */
  public static final class Tag0 extends Component {}

  /** See {@link Tag0}. */
  public static final class Tag1 extends Component {}

  /** See {@link Tag0}. */
  public static final class Tag2 extends Component {}

  /** See {@link Tag0}. */
  public static final class Tag3 extends Component {}

  /** See {@link Tag0}. */
  public static final class Tag4 extends Component {}

  /** See {@link Tag0}. */
  public static final class Tag5 extends Component {}

  private Peer() {}

  /** The tags of one of the 64 archetypes. */
  static List<Component> tags(int archetype) {
    List<Component> all =
        List.of(new Tag0(), new Tag1(), new Tag2(), new Tag3(), new Tag4(), new Tag5());
    return IntStream.range(0, all.size())
        .filter(bit -> ((archetype >> bit) & 1) != 0)
        .mapToObj(all::get)
        .toList();
  }

  static void move(Position position, Velocity velocity) {
    position.x += velocity.x * ScriptedWorld.DT;
    position.y += velocity.y * ScriptedWorld.DT;
  }

  static void bounce(Position position, Velocity velocity) {
    move(position, velocity);
    if (position.x < 0 || position.x > 1000) {
      velocity.x = -velocity.x;
    }
    if (position.y < 0 || position.y > 1000) {
      velocity.y = -velocity.y;
    }
    double speed = Math.sqrt(velocity.x * velocity.x + velocity.y * velocity.y);
    if (speed > 120) {
      velocity.x = velocity.x * 119 / speed;
      velocity.y = velocity.y * 119 / speed;
    }
  }
}
