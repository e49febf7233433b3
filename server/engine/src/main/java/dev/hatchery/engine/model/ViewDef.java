package dev.hatchery.engine.model;

import dev.hatchery.engine.value.Values;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a player may see and send.
 *
 * @param tags the tags to show; null for those that the query requires
 */
public record ViewDef(
    String name,
    Filter filter,
    List<String> fields,
    @Nullable Tags tags,
    @Nullable Near near,
    List<String> resources,
    List<String> events,
    List<String> sends)
    implements Definition {
  public ViewDef {
    name = Names.check("view", name);
    fields = List.copyOf(fields);
    resources = Names.checkAll("resource", resources);
    events = Names.checkAll("event", events);
    sends = sends.stream().map(Names::event).distinct().toList();
  }

  public Tags shownTags() {
    return tags != null ? tags : filter.query().condition().required();
  }

  @Override
  public Kind kind() {
    return Kind.VIEW;
  }

  @Override
  public long bytes() {
    long lists =
        Stream.of(fields, resources, events, sends)
            .flatMap(List::stream)
            .mapToLong(Values::bytes)
            .sum();
    String nearWhere = near instanceof Near.Around around ? around.filter().where() : null;
    return lists
        + shownTags().bytes()
        + Definitions.scriptBytes(filter.where())
        + Definitions.scriptBytes(nearWhere);
  }
}
