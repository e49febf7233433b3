package dev.hatchery.engine.kernel;

import static java.util.Objects.requireNonNull;

import dev.hatchery.engine.cell.ColumnKey;
import dev.hatchery.engine.columns.CellInput;
import dev.hatchery.engine.columns.ColumnLoop;
import dev.hatchery.engine.grid.GridShape;
import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.FieldType;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields, resources and grids that a kernel uses, in order of first use. */
final class Inputs {
  /** Each holds the entity's current cell while its iteration runs. */
  final Map<Field, KernelBody.Register> fields = new LinkedHashMap<>();

  final Set<Field> written = new LinkedHashSet<>();
  final Map<ColumnKey, KernelBody.Register> resources = new LinkedHashMap<>();
  final KernelBody.Register dt = new KernelBody.Register(-1);
  final KernelBody.Register tick = new KernelBody.Register(-1);

  /** How many entities each call takes. */
  final int sides;

  /** The grid whose cells it is called on, if it is not called on entities. */
  final @Nullable String cellGrid;

  /** Over cells, what fills the column of each use. */
  final Map<CellInput, Field> cellInputs = new LinkedHashMap<>();

  /** Whether small tables of options cannot reach a limit, or be seen by another tier. */
  boolean mayMakeOptions;

  /** If so, stored logs depend on exactly which systems are kernels, and on when those run. */
  boolean underRulesOne;

  boolean needsIds;
  boolean needsRandom;
  private final Map<String, ComponentDef> components;
  private final Map<ColumnKey, Integer> useIndexes = new LinkedHashMap<>();

  private final Map<String, GridShape> grids;
  private final List<KernelBody.Register> coordinates =
      List.of(new KernelBody.Register(-1), new KernelBody.Register(-1));

  Inputs(
      Map<String, ComponentDef> components,
      Map<String, GridShape> grids,
      int sides,
      @Nullable String cellGrid) {
    this.grids = grids;
    this.cellGrid = cellGrid;
    this.components = components;
    this.sides = sides;
  }

  /** Whether it may use {@link SmallTables}. */
  boolean takesTables() {
    return cellGrid == null && !underRulesOne;
  }

  List<ColumnLoop.Use> uses() {
    return useIndexes.keySet().stream()
        .map(
            key ->
                new ColumnLoop.Use(
                    key.interned(),
                    written.stream().anyMatch(field -> field.key().equals(key)),
                    key.typeIn(components),
                    takesAsFloats(key)))
        .toList();
  }

  /** Pairs work on gathered cells, whatever their columns hold. */
  boolean takesAsFloats(ColumnKey key) {
    return sides == 1 && key.typeIn(components) == FieldType.FLOAT;
  }

  /** The index in {@link #uses} of the field's column. */
  int useOf(Field field) {
    return requireNonNull(useIndexes.get(field.key()));
  }

  /** In the order of {@link Kernel#uniforms}. */
  List<KernelBody.Register> uniforms() {
    return Stream.concat(Stream.of(dt, tick), resources.values().stream()).toList();
  }

  KernelBody.Register field(Field field) {
    useIndexes.putIfAbsent(field.key(), useIndexes.size());
    return fields.computeIfAbsent(field, unused -> new KernelBody.Register(-1));
  }

  boolean hasGrid(String name) {
    return grids.containsKey(name);
  }

  GridShape shapeOf(String grid, int line) {
    GridShape shape = grids.get(grid);
    if (shape == null) {
      throw new Unsupported(line, "uses a grid that does not exist");
    }
    return shape;
  }

  int numberOf(String grid) {
    return List.copyOf(grids.keySet()).indexOf(grid);
  }

  /** The cell's x or y. It gets a column only if code {@link #loaded} it. */
  KernelBody.Register coordinate(int axis) {
    KernelBody.Register register = coordinates.get(axis);
    register.offset = new KernelBody.Offset(axis, 0);
    return register;
  }

  void loaded(KernelBody.Register register) {
    int axis = coordinates.indexOf(register);
    if (axis >= 0) {
      fields.putIfAbsent(fieldOf(new CellInput.Coordinate(axis)), register);
    }
  }

  KernelBody.Register column(CellInput input) {
    return field(fieldOf(input));
  }

  /** The field of the cell's own value, which is the first column. */
  Field ownCell() {
    return cellInputs.values().iterator().next();
  }

  /** Whether code that assumes numbers is sure to be right about it. */
  boolean isAlwaysNumber(Field field) {
    return cellInputs.entrySet().stream()
        .anyMatch(
            input ->
                input.getValue().equals(field)
                    && (field.equals(ownCell())
                        || input.getKey() instanceof CellInput.Coordinate
                        || input.getKey() instanceof CellInput.CountAround));
  }

  private Field fieldOf(CellInput input) {
    Field field =
        cellInputs.computeIfAbsent(
            input, unused -> new Field(0, new ColumnKey("input" + cellInputs.size(), null)));
    useIndexes.putIfAbsent(field.key(), useIndexes.size());
    return field;
  }

  KernelBody.Register resource(ColumnKey key) {
    return resources.computeIfAbsent(key, unused -> new KernelBody.Register(-1));
  }
}
