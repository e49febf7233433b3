package dev.hatchery.engine.state;

import dev.hatchery.engine.cell.Cell;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.FieldType;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.rules.HeapPrices;
import dev.hatchery.engine.storage.Rows;
import dev.hatchery.engine.storage.SpawnFields;
import dev.hatchery.engine.value.JsonObject;
import dev.hatchery.engine.value.ValueInternals;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a world's components make of any new entity with one set of tags and one list of {@link
 * SpawnFields}. It refuses nothing: what it cannot do is left to {@link Entities#plan}. Immutable.
 */
public final class SpawnFit {
  private final Map<String, ComponentDef> components;
  private final Tags given;
  private final String[] names;
  private final Tags tags;

  /** By field; null where it is no component. */
  private final @Nullable Fitter[] fitters;

  private final long overhead;

  /** The fields of components that came as tags alone; null if each entity needs a plan. */
  private final @Nullable JsonObject defaults;

  public SpawnFit(Map<String, ComponentDef> components, Tags given, SpawnFields fields) {
    this.components = components;
    this.given = given;
    names = new String[fields.size()];
    Arrays.setAll(names, fields::name);
    fitters = new Fitter[names.length];
    Tags all = given;
    int references = 0;
    boolean needsPlan = false;
    for (int i = 0; i < names.length; i++) {
      ComponentDef component = components.get(names[i]);
      if (component != null) {
        fitters[i] = new Fitter(component);
        all = all.plus(component.tag());
        references += component.isReference() ? 1 : 0;
        needsPlan |=
            component.init() != null
                || component.type() == FieldType.TAG
                || component.type() == FieldType.ENTITIES;
      }
    }
    tags = all;
    overhead = (long) HeapPrices.REFERENCE * references;
    defaults = needsPlan ? null : defaults(components, given, names);
  }

  private static @Nullable JsonObject defaults(
      Map<String, ComponentDef> components, Tags tags, String[] names) {
    JsonObject defaults = JsonObject.EMPTY;
    for (String tag : tags) {
      ComponentDef component = components.get(tag);
      if (component != null
          && component.type() != FieldType.TAG
          && !Arrays.asList(names).contains(tag)) {
        if (component.isReference()) {
          return null;
        }
        defaults = defaults.with(tag, component.initial());
      }
    }
    return defaults;
  }

  /** Whether it is the one for those. */
  @SuppressWarnings("ReferenceEquality") // New definitions come in a new map.
  public boolean isFor(Map<String, ComponentDef> others, Tags otherTags, SpawnFields fields) {
    boolean same = components == others && given.equals(otherTags) && names.length == fields.size();
    for (int i = 0; same && i < names.length; i++) {
      same = names[i].equals(fields.name(i));
    }
    return same;
  }

  /** The given tags, and those of the fields' components. */
  public Tags tags() {
    return tags;
  }

  /** What the entity's references add to the world's overhead. */
  public long overhead() {
    return overhead;
  }

  /** Rounds the values and adds the defaults; false if the entity needs a plan, or is not sound. */
  public boolean apply(SpawnFields fields, Rows rows) {
    if (defaults == null) {
      return false;
    }
    for (int i = 0; i < fitters.length; i++) {
      Fitter fitter = fitters[i];
      if (fitter != null && !fitter.fit(fields, i, rows)) {
        return false;
      }
    }
    return fields.layOver(defaults);
  }

  /** Does what {@link ComponentDef#fit} does, with short cuts for numbers and records of them. */
  private static final class Fitter {
    private final ComponentDef component;
    private final String[] members;
    private final FieldType[] memberTypes;

    Fitter(ComponentDef component) {
      this.component = component;
      members = component.fields().keySet().toArray(new String[0]);
      memberTypes = component.fields().values().toArray(new FieldType[0]);
    }

    boolean fit(SpawnFields fields, int index, Rows rows) {
      FieldType type = component.type();
      double cell = fields.cell(index);
      if (type != null && type.isNumber()) {
        fields.setNumber(index, type.fit(cell));
        return Cell.isNumber(fields.cell(index));
      }
      if (type == FieldType.ENTITY) {
        return cell == Math.rint(cell) && rows.rowOf((long) cell) != Rows.NONE;
      }
      double[] numbers = type == null ? fields.members(index) : null;
      if (numbers != null
          && fields.model(index) instanceof JsonObject model
          && fitRecord(model, numbers)) {
        return true;
      }
      Object given = fields.value(index);
      Object fitted =
          type == null && given instanceof JsonObject object ? fitNumbers(object) : null;
      try {
        fields.set(index, fitted != null ? fitted : component.fit(given));
        return true;
      } catch (HatcheryException refused) {
        return false;
      }
    }

    /** Rounds a record's numbers in place; false unless they are just the members, and all fit. */
    private boolean fitRecord(JsonObject model, double[] numbers) {
      boolean fits = model.size() == members.length;
      for (int i = 0; fits && i < members.length; i++) {
        double stored =
            memberTypes[i].isNumber() && members[i].equals(model.key(i))
                ? memberTypes[i].fit(numbers[i])
                : Double.NaN;
        fits = !Double.isNaN(stored);
        numbers[i] = fits ? stored : numbers[i];
      }
      return fits;
    }

    /** Null unless it has just the record's members, and each is a number that fits. */
    private @Nullable JsonObject fitNumbers(JsonObject object) {
      if (object.size() != members.length) {
        return null;
      }
      Object[] values = new Object[members.length];
      boolean rounded = false;
      for (int i = 0; i < members.length; i++) {
        if (!(object.value(i) instanceof Double number
            && memberTypes[i].isNumber()
            && members[i].equals(object.key(i)))) {
          return null;
        }
        double stored = memberTypes[i].fit(number.doubleValue());
        if (Double.isNaN(stored)) {
          return null;
        }
        rounded |= stored != number;
        values[i] = stored == number ? number : Double.valueOf(stored);
      }
      return rounded ? ValueInternals.withValues(object, values) : object;
    }
  }
}
