package dev.hatchery.engine;

import dev.hatchery.engine.advice.ViewAdvice;
import dev.hatchery.engine.command.Command;
import dev.hatchery.engine.command.Result;
import dev.hatchery.engine.error.ErrorCode;
import dev.hatchery.engine.error.HatcheryException;
import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.Definition;
import dev.hatchery.engine.model.Definitions;
import dev.hatchery.engine.model.Groups;
import dev.hatchery.engine.model.Names;
import dev.hatchery.engine.model.Settings;
import dev.hatchery.engine.model.Spawn;
import dev.hatchery.engine.model.SystemDef;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.model.TemplateDef;
import dev.hatchery.engine.run.Migration;
import dev.hatchery.engine.run.Program;
import dev.hatchery.engine.run.Runner;
import dev.hatchery.engine.state.Observation;
import dev.hatchery.engine.state.RecentTicks;
import dev.hatchery.engine.state.WorldState;
import dev.hatchery.engine.value.JsonObject;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * Applies changes of definitions, inside their command's transaction. The caller keeps the new
 * program.
 */
final class DefinitionWriter {
  private final WorldState state;
  private final Runner runner;

  DefinitionWriter(WorldState state, Runner runner) {
    this.state = state;
    this.runner = runner;
  }

  Result define(Definition given) {
    Definition definition =
        given instanceof SystemDef system
            ? system.withDefault(state.properties().settings().onError())
            : given;
    Definitions old = state.properties().definitions();
    replace(old.with(definition), List.of(definition), JsonObject.EMPTY);
    if (definition instanceof TemplateDef template) {
      runner
          .entities()
          .plan(
              new Spawn(Tags.NONE, JsonObject.EMPTY, Groups.NONE, template.name(), null, 1, null));
    } else if (definition instanceof SystemDef) {
      runner.status(definition.name()).warnings().forEach(runner.report()::warn);
    }
    return new Result.Stored(old.find(definition.kind(), definition.name()) == null);
  }

  void undefine(Definition.Kind kind, String name) {
    Definitions old = state.properties().definitions();
    Definitions rest = old.without(kind, old.get(kind, name).name());
    try {
      replace(rest, List.of(), JsonObject.EMPTY);
    } catch (HatcheryException e) {
      throw e.with(
          problem ->
              problem.as(
                  ErrorCode.CONFLICT,
                  "the "
                      + kind.singular()
                      + " '"
                      + name
                      + "' is still needed: "
                      + problem.detail()));
    }
  }

  void apply(Command.Apply document) {
    Settings old = state.properties().settings();
    Settings given = document.settings();
    JsonObject present = state.properties().resources();
    state.setSettings(
        given.toBuilder()
            .seed(old.seed())
            .limits(given.limits().over(old.limits()))
            .durable(old.durable())
            .wrap(given.wrap().readFrom(resourcesOr(document.resources()), old.wrap()))
            .build());
    ViewAdvice.ofGuests(given, document.definitions()).forEach(runner.report()::warn);
    replace(document.definitions(), all(document.definitions()), document.resources());
    state.setResources(
        document.resources().only(name -> present.get(Names.check("resource", name)) == null));
    RecentTicks.register(state, runner.program().pacer());
  }

  static List<Definition> all(Definitions definitions) {
    return Arrays.stream(Definition.Kind.values())
        .flatMap(kind -> definitions.all(kind).stream())
        .toList();
  }

  /** The world's resources, and those of the others that it lacks. */
  private JsonObject resourcesOr(JsonObject moreResources) {
    JsonObject resources = state.properties().resources();
    for (int i = 0; i < moreResources.size(); i++) {
      String name = moreResources.key(i);
      resources =
          resources.get(name) == null ? resources.with(name, moreResources.value(i)) : resources;
    }
    return resources;
  }

  /** Sizes may come from {@code moreResources}, where the world has none of that name. */
  private void replace(Definitions definitions, List<Definition> given, JsonObject moreResources) {
    Map<String, ComponentDef> oldComponents = state.properties().components();
    state.grids().declare(definitions.grids(), resourcesOr(moreResources), /* exported= */ false);
    state.setDefinitions(definitions);
    state.checkSize();
    Program program = runner.program().rebuild(state.properties(), /* restoring= */ false);
    given.forEach(definition -> program.vet(definition, runner.report()));
    state.setLoadedBytes(program.loadedBytes());
    state.checkSize();
    runner.use(program);
    for (Definition definition : given) {
      if (definition instanceof ComponentDef component
          && !component.equals(oldComponents.get(component.name()))) {
        new Migration(runner, oldComponents.get(component.name()), component).run();
      }
    }
    Observation.register(state, program.pacer());
  }
}
