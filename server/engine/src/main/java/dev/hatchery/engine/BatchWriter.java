package dev.hatchery.engine;

import dev.hatchery.engine.advice.WhereAdvice;
import dev.hatchery.engine.command.Op;
import dev.hatchery.engine.command.Result;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.error.Problem;
import dev.hatchery.engine.error.Wording;
import dev.hatchery.engine.lookup.PlainEquality;
import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.Names;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.rules.GridCosts;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.run.Report;
import dev.hatchery.engine.run.Runner;
import dev.hatchery.engine.run.StepBudget;
import dev.hatchery.engine.script.Where;
import dev.hatchery.engine.state.Entities;
import dev.hatchery.engine.state.WorldState;
import dev.hatchery.engine.storage.EntityStore;
import dev.hatchery.engine.storage.Rows;
import dev.hatchery.engine.storage.Selection;
import dev.hatchery.engine.value.Cells;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Applies the ops of one batch, inside its command's transaction. */
final class BatchWriter {
  private static final int MATCHES_BETWEEN_PAUSES = 1024;
  private static final int OPS_BETWEEN_PAUSES = 64;

  private final WorldState state;
  private final EntityStore store;
  private final Entities entities;
  private final StepBudget steps;
  private final Runnable pacer;
  private final Report report;

  BatchWriter(WorldState state, Runner runner, Runnable pacer) {
    this.state = state;
    this.pacer = pacer;
    store = state.store();
    entities = runner.entities();
    steps = runner.steps();
    report = runner.report();
  }

  Result apply(List<Op> ops) {
    List<Result> results = new ArrayList<>(ops.size());
    for (Op op : ops) {
      try {
        results.add(apply(op));
      } catch (HatcheryException e) {
        throw e.with(problem -> problem.withOp(results.size()));
      }
      if (results.size() % OPS_BETWEEN_PAUSES == 0) {
        pacer.run();
      }
    }
    return new Result.OfOps(results);
  }

  private Result apply(Op op) {
    if (op instanceof Op.Create create) {
      long first = state.properties().nextId();
      entities.spawn(entities.plan(create.spawn()), create.spawn().count());
      return new Result.Ids(first, create.spawn().count());
    } else if (op instanceof Op.Update update) {
      update.data().keys().forEach(Names::field);
      return each(
          update.target(),
          WorldCosts.OP_WEIGHT + update.data().size(),
          row -> entities.patch(row, update.data()));
    } else if (op instanceof Op.Tag tag) {
      return each(tag.target(), WorldCosts.OP_WEIGHT, entities.retagger(tag.tags(), true));
    } else if (op instanceof Op.Untag untag) {
      return each(untag.target(), WorldCosts.OP_WEIGHT, entities.retagger(untag.tags(), false));
    } else if (op instanceof Op.Group group) {
      return each(
          group.target(),
          WorldCosts.GROUP_OP_WEIGHT + group.groups().labels().size(),
          row -> entities.setGroups(row, group.groups(), true));
    } else if (op instanceof Op.Ungroup ungroup) {
      return each(
          ungroup.target(),
          WorldCosts.GROUP_OP_WEIGHT,
          row -> entities.setGroups(row, ungroup.groups(), false));
    } else if (op instanceof Op.Delete delete) {
      boolean gone = delete.target() instanceof Op.ById one && store.rowOf(one.id()) == Rows.NONE;
      return gone ? new Result.Count(0) : delete(delete.target());
    } else if (op instanceof Op.EnableGroups enable) {
      steps.charge((long) WorldCosts.OP_PER_MATCH * store.liveCount());
      return new Result.Count(entities.enableGroups(Tags.parse(enable.tag()), enable.groups()));
    } else if (op instanceof Op.SetResource resource) {
      WorldCosts costs = WorldCosts.of(state.properties().rules());
      int copied = costs.copiedResources(state.properties().resources().size());
      steps.charge((long) WorldCosts.OP_PER_RESOURCE * copied);
      state.setResource(resource.name(), resource.value());
    } else if (op instanceof Op.SetCells write) {
      Cells cells = write.patch().cells();
      steps.charge((long) GridCosts.OP_PER_CELL * cells.width() * cells.height());
      state.grids().write(write.name(), write.patch());
    } else if (op instanceof Op.Emit emit) {
      state.receive(emit.name(), emit.data(), emit.sender(), false);
    } else {
      expect((Op.Expect) op);
    }
    return Result.NONE;
  }

  private void expect(Op.Expect expect) {
    int row = store.rowOf(expect.id());
    if (narrow(row == Rows.NONE ? new int[0] : new int[] {row}, compile(expect.where())).length
        == 0) {
      String why =
          row == Rows.NONE
              ? "it does not exist"
              : Wording.quote(String.valueOf(expect.where()))
                  + " does not hold"
                  + WhereAdvice.of(expect.where()).stream()
                      .map(each -> "; " + each)
                      .collect(Collectors.joining());
      throw new HatcheryException(
          new Problem(ErrorCode.CONFLICT, "entity " + expect.id() + " is not as expected: " + why)
              .withEntity(expect.id()));
    }
  }

  private Result delete(Op.Target target) {
    int[] rows = rowsOf(target, WorldCosts.OP_WEIGHT);
    entities.delete(rows, steps::charge);
    return new Result.Count(rows.length);
  }

  private int[] rowsOf(Op.Target target, int weight) {
    if (!(target instanceof Op.Matching matching)) {
      return new int[] {entities.rowOf(((Op.ById) target).id())};
    }
    steps.charge((long) WorldCosts.OP_PER_ENTITY * store.liveCount());
    Selection selection = store.select(matching.filter().query().condition());
    Where where = compile(matching.filter().where());
    int[] rows = where == null ? null : lookUp(selection, where);
    rows = rows != null ? rows : narrow(selection.members().toArray(), where);
    steps.charge((long) WorldCosts.OP_PER_MATCH * weight * rows.length);
    return rows;
  }

  /** What {@link #narrow} would give, for the same steps; null if no index can tell. */
  private int @Nullable [] lookUp(Selection selection, Where where) {
    PlainEquality equality = where.equality(state.properties());
    if (equality == null) {
      return null;
    }
    ComponentDef component = state.properties().components().get(equality.field());
    int[] rows =
        Arrays.stream(state.indexes().candidates(equality, component))
            .filter(selection::matches)
            .toArray();
    int[] matches =
        where.searchSkipping(
            store,
            state.properties(),
            steps.forRun(),
            selection.count() - rows.length,
            test -> Arrays.stream(rows).filter(test).toArray());
    if (matches != null) {
      steps.charge(where.stepsUsed());
    }
    return matches;
  }

  private Result each(Op.Target target, int weight, IntConsumer change) {
    int[] rows = rowsOf(target, weight);
    for (int i = 0; i < rows.length; i++) {
      try {
        change.accept(rows[i]);
      } catch (HatcheryException e) {
        long id = store.id(rows[i]);
        throw e.with(problem -> problem.withEntity(id));
      }
      if ((i + 1) % MATCHES_BETWEEN_PAUSES == 0) {
        pacer.run();
      }
    }
    return new Result.Count(rows.length);
  }

  private @Nullable Where compile(@Nullable String expression) {
    if (expression == null || expression.isBlank()) {
      return null;
    }
    Where where = new Where(expression, null, pacer, state.properties().rules());
    WhereAdvice.of(expression).forEach(report::warn);
    return where;
  }

  private int[] narrow(int[] rows, @Nullable Where where) {
    if (where == null) {
      return rows;
    }
    int[] matches =
        where.search(
            store,
            state.properties(),
            steps.forRun(),
            test -> Arrays.stream(rows).filter(test).toArray());
    steps.charge(where.stepsUsed());
    return matches;
  }
}
