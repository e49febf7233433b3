package dev.hatchery.engine.site;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.cell.ColumnKey;
import dev.hatchery.engine.grid.GridShape;
import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.FieldType;
import dev.hatchery.engine.storage.ColumnCache;
import dev.hatchery.lua.runtime.FieldSite;
import dev.hatchery.lua.runtime.HostTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The sites of one system's code: one for each field, member, resource, grid and list of tags. */
public final class SiteTable {
  public final List<Site> all = new ArrayList<>();
  public final Map<ColumnKey, ColumnCache> columns = new LinkedHashMap<>();
  public final Map<String, ResourceSite> resources = new LinkedHashMap<>();

  /** With the node that each stands for. */
  public final IdentityHashMap<NamedKeySite, Object> namedKeys = new IdentityHashMap<>();

  private final Map<String, ComponentDef> components;
  private final Map<String, EntityFieldSite> fields = new HashMap<>();
  private final Map<List<String>, MemberSite> members = new HashMap<>();
  private final Map<String, TagSite> tags = new HashMap<>();
  private final Map<String, TagSite> tagComponents = new HashMap<>();
  private final Map<String, GridSite> grids = new HashMap<>();

  public SiteTable(Map<String, ComponentDef> components) {
    this.components = components;
  }

  public <T extends Site> T add(T site) {
    all.add(site);
    return site;
  }

  public EntityFieldSite field(String name) {
    return fields.computeIfAbsent(
        name,
        unused ->
            add(
                new EntityFieldSite(
                    name, column(new ColumnKey(name, null)), components.get(name))));
  }

  /** Takes a field's name, and those of the members on the way. */
  public MemberSite member(List<String> names) {
    MemberSite site = members.get(names);
    if (site == null) {
      ColumnKey key = keyOf(names);
      int last = names.size() - 1;
      FieldType type = last <= 1 ? key.typeIn(components) : null;
      MemberSite parent = last == 0 ? null : member(names.subList(0, last));
      ComponentDef component = last == 0 ? components.get(names.get(0)) : null;
      boolean isRecord = component != null && component.type() == null;
      site = add(new MemberSite(parent, names.get(last), column(key), type, isRecord));
      members.put(names, site);
    }
    return site;
  }

  /** Takes the sorted keys of the table that is assigned to the field. */
  public RecordSite record(String field, List<String> keys) {
    ColumnKey whole = new ColumnKey(field, null);
    List<ColumnCache> inside = keys.stream().map(key -> column(whole.child(key))).toList();
    return add(new RecordSite(field, keys, column(whole), inside, components.get(field)));
  }

  public static ColumnKey keyOf(List<String> names) {
    ColumnKey key = new ColumnKey(names.get(0), null);
    for (String name : names.subList(1, names.size())) {
      key = key.child(name);
    }
    return key;
  }

  public ResourceSite resource(String name, HostTable table) {
    return resources.computeIfAbsent(name, unused -> add(new ResourceSite(name, table)));
  }

  public GridSite grid(String name, GridShape shape) {
    return grids.computeIfAbsent(name, unused -> add(new GridSite(name, shape)));
  }

  public TagSite tags(String list) {
    return tags.computeIfAbsent(list, unused -> add(new TagSite(list)));
  }

  public TagSite tagComponent(String name) {
    return tagComponents.computeIfAbsent(
        name, unused -> add(new TagSite(requireNonNull(components.get(name)))));
  }

  public NamedKeySite namedKey(FieldSite general, Object node) {
    NamedKeySite site = new NamedKeySite(general);
    namedKeys.put(site, node);
    return site;
  }

  public ColumnCache column(ColumnKey key) {
    return columns.computeIfAbsent(key, ColumnCache::new);
  }
}
