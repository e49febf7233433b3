package dev.hatchery.engine.specializer;

import static org.objectweb.asm.Opcodes.*;

import dev.hatchery.engine.grid.GridShape;
import dev.hatchery.engine.model.ComponentDef;
import dev.hatchery.engine.model.Event;
import dev.hatchery.engine.site.SiteTable;
import dev.hatchery.engine.specializer.operand.PassState;
import dev.hatchery.engine.specializer.operand.StoredPath;
import dev.hatchery.engine.specializer.speculation.Assumptions;
import dev.hatchery.engine.specializer.speculation.Feedback;
import dev.hatchery.engine.specializer.speculation.Guess;
import dev.hatchery.lua.runtime.LuaState;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One pass over a system's code, and the compilers that make it. They call each other through it.
 */
final class Compilation extends PassState {
  /**
   * What stays the same from pass to pass.
   *
   * @param scratch a state in which to try what things cost
   * @param event one that the system is about to handle, if it is a handler
   */
  record Setting(
      LuaState lua,
      LuaState scratch,
      Map<String, ComponentDef> components,
      Map<String, GridShape> grids,
      Feedback feedback,
      Assumptions assumptions,
      @Nullable Event event) {}

  final Setting setting;

  /** No larger function goes in line. */
  final int maxInlineSize;

  final SiteTable sites;
  final StatementCompiler statements = new StatementCompiler(this);
  final LoopCompiler loops = new LoopCompiler(this);
  final UnrollingCompiler unrolling = new UnrollingCompiler(this);
  final VariableCompiler variables = new VariableCompiler(this);
  final ExpressionCompiler expressions = new ExpressionCompiler(this);
  final ConditionCompiler conditions = new ConditionCompiler(this);
  final OperatorCompiler operators = new OperatorCompiler(this);
  final CallCompiler calls = new CallCompiler(this);
  final LibraryCompiler library = new LibraryCompiler(this);
  final StringCompiler strings = new StringCompiler(this);
  final WorldCompiler world = new WorldCompiler(this);
  final GridCompiler grids = new GridCompiler(this);
  final IndexCompiler indexes = new IndexCompiler(this);
  final TableCompiler tables = new TableCompiler(this);
  final ConstantTableCompiler constants = new ConstantTableCompiler(this);
  final EventCompiler events = new EventCompiler(this);
  final FieldCompiler fields = new FieldCompiler(this);
  final ResourceCompiler resources = new ResourceCompiler(this);
  final PathCompiler paths = new PathCompiler(this);
  final CollectionCompiler collections = new CollectionCompiler(this);
  final ShortCuts shortCuts;
  final ConstructorCompiler constructors = new ConstructorCompiler(this);

  private final boolean mayRepeat;
  private boolean hasRepeated;

  Compilation(Setting setting, int maxInlineSize, ShortCuts.Style style, boolean mayRepeat) {
    this.mayRepeat = mayRepeat;
    shortCuts = new ShortCuts(this, style);
    this.setting = setting;
    this.maxInlineSize = maxInlineSize;
    sites = new SiteTable(setting.components);
  }

  boolean allows(Guess guess, Object node) {
    return setting.feedback.allows(guess, node);
  }

  /** Asks whether some code may be written several times over, each for one constant. */
  boolean repeatsCode() {
    hasRepeated |= mayRepeat;
    return mayRepeat;
  }

  boolean hasRepeatedCode() {
    return hasRepeated;
  }

  @Override
  protected void pushView(StoredPath path) {
    paths.pushView(path);
  }
}
