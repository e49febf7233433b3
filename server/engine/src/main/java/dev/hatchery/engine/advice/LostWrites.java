package dev.hatchery.engine.advice;

import dev.hatchery.engine.advice.LocalTables.Change;
import dev.hatchery.engine.advice.LocalTables.Fact;
import dev.hatchery.engine.error.Wording;
import dev.hatchery.lua.syntax.Expr;
import dev.hatchery.lua.syntax.Stat;
import dev.hatchery.lua.syntax.TreeWalk;
import dev.hatchery.lua.syntax.Variable;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds changes to a table after a copy of it was stored, or to a view after it was taken from its
 * place. It follows the locals of one function along every path. A change counts as lost only if no
 * path reads it and nothing else can hold the table, so one that is filled again and again is
 * sound.
 */
final class LostWrites {
  /**
   * Bounds the work on a function, since each loop is followed twice. It says nothing past that.
   */
  private static final int WORK_PER_STATEMENT = 256;

  private static final int MAX_DEPTH = 64;
  static final Set<String> CHANGERS =
      Set.of("table.insert", "table.remove", "table.sort", "table.shuffle");
  private static final Set<String> READERS =
      Set.of("ipairs", "pairs", "print", "tostring", "type", "table.concat", "json.encode");

  /** What an expression's place in the source does with a table that it gives. */
  private enum Use {
    /** Looks only at whether it is there, or which it is. */
    TEST,
    READ,
    COPY,
    KEEP
  }

  private final Meanings meanings;
  private final Map<Change, Fact> suspects = new LinkedHashMap<>();
  private final Set<Change> read = new HashSet<>();

  /** The variables whose tables something else may hold. */
  private final Set<Variable> shared = new HashSet<>();

  private LocalTables known = new LocalTables();
  private LocalTables afterLoop = LocalTables.unreachable();

  /**
   * The table that the statement changes, which may read itself to do so, as in {@code t[#t+1]}.
   */
  private @Nullable Variable changing;

  private long work;
  private int depth;

  private LostWrites(Meanings meanings, long work) {
    this.meanings = meanings;
    this.work = work;
  }

  static void find(Outline outline, Meanings meanings, Consumer<String> warn) {
    LostWrites search =
        new LostWrites(meanings, (long) WORK_PER_STATEMENT * outline.statements().size());
    search.block(outline.function().body());
    Set<Variable> named = new HashSet<>(search.shared);
    search.suspects.forEach(
        (change, fact) -> {
          if (search.work >= 0 && !search.read.contains(change) && named.add(change.variable())) {
            warn.accept(outline.place(change.line()) + ": " + describe(change, fact));
          }
        });
  }

  private static String describe(Change change, Fact fact) {
    String start =
        "this change to " + Wording.quote(change.variable().name()) + " is lost, because line ";
    return fact.stale() > 0
        ? start
            + fact.stale()
            + " stored a copy of it; change it before it is stored, or read it back from where it was put"
        : start
            + fact.cut()
            + " removed or replaced the stored value; read the value again from where it is now";
  }

  private void block(List<Stat> block) {
    block.forEach(this::statement);
    endScope(block);
  }

  private void endScope(List<Stat> block) {
    for (Stat stat : block) {
      if (stat instanceof Stat.Local local) {
        local.variables().forEach(known.facts::remove);
      }
    }
  }

  private void statement(Stat stat) {
    work -= 1 + known.facts.size() / 4;
    if (work < 0) {
      return;
    }
    if (stat instanceof Stat.Local local) {
      assign(
          local.variables().stream().<Expr>map(each -> new Expr.Name(each, stat.line())).toList(),
          local.values());
    } else if (stat instanceof Stat.Assign assign) {
      assign(assign.targets(), assign.values());
    } else if (stat instanceof Stat.CompoundAssign assign) {
      assign(
          List.of(assign.target()),
          List.of(new Expr.Binary(assign.op(), assign.target(), assign.value(), stat.line())));
    } else if (stat instanceof Stat.Call call && call.call() instanceof Expr.Call plain) {
      call(plain, true);
    } else if (stat instanceof Stat.Call method) {
      visit(method.call(), Use.TEST);
    } else if (stat instanceof Stat.Do nested) {
      block(nested.body());
    } else if (stat instanceof Stat.If choice) {
      choose(choice);
    } else if (stat instanceof Stat.Return result) {
      result.values().forEach(value -> visit(value, Use.READ));
      known = LocalTables.unreachable();
    } else if (stat instanceof Stat.Break) {
      afterLoop.join(known);
      known = LocalTables.unreachable();
    } else if (stat instanceof Stat.Goto) {
      known.facts.values().forEach(fact -> read.addAll(fact.unread()));
      known = LocalTables.unreachable();
    } else if (stat instanceof Stat.Label) {
      known.join(new LocalTables());
    } else if (!(stat instanceof Stat.LocalFunction)) {
      loop(stat);
    }
  }

  private void choose(Stat.If choice) {
    LocalTables after = LocalTables.unreachable();
    for (Stat.Branch branch : choice.branches()) {
      visit(branch.condition(), Use.TEST);
      LocalTables otherwise = known.copy();
      block(branch.body());
      after.join(known);
      known = otherwise;
    }
    block(choice.otherwise());
    known.join(after);
  }

  /** The second pass sees what the first left behind. */
  private void loop(Stat loop) {
    LocalTables outer = afterLoop;
    afterLoop = LocalTables.unreachable();
    List<Stat> body = TreeWalk.blocks(loop).get(0);
    List<Variable> variables =
        loop instanceof Stat.GenericFor generic
            ? generic.variables()
            : loop instanceof Stat.NumericFor numeric ? List.of(numeric.variable()) : List.of();
    TreeWalk.operands(loop)
        .forEach(operand -> visit(operand, variables.isEmpty() ? Use.TEST : Use.KEEP));
    for (int pass = 0; pass < 2; pass++) {
      LocalTables before = known.copy();
      variables.forEach(known::reassign);
      Expr table = loop instanceof Stat.GenericFor generic ? meanings.traversed(generic) : null;
      if (table != null && meanings.of(table).equals(Meanings.STORED)) {
        track(
            variables.get(1),
            Fact.view(
                StoredPlaces.under(StoredPlaces.of(table, known), List.of(variables.get(0))), 0));
      }
      body.forEach(this::statement);
      if (variables.isEmpty()) {
        visit(TreeWalk.operands(loop).get(0), Use.TEST);
      } else if (table != null) {
        visit(table, Use.READ);
      }
      endScope(body);
      variables.forEach(known.facts::remove);
      known.join(before);
    }
    known.join(afterLoop);
    afterLoop = outer;
  }

  private void assign(List<Expr> targets, List<Expr> values) {
    List<@Nullable Fact> given = values.stream().map(this::factOf).toList();
    List<List<Object>> places =
        targets.stream().map(target -> StoredPlaces.of(target, known)).toList();
    // Assigning a view to where it is changes nothing.
    IntPredicate staysPut =
        i -> i < values.size() && places.get(i).equals(StoredPlaces.of(values.get(i), known));
    List<List<Object>> replaced =
        IntStream.range(0, targets.size())
            .filter(i -> stores(targets.get(i)) && !staysPut.test(i))
            .mapToObj(places::get)
            .toList();
    changing =
        targets.size() == 1 && targets.get(0) instanceof Expr.Index index
            ? variableAt(index)
            : null;
    for (int i = 0; i < values.size(); i++) {
      visit(values.get(i), i < targets.size() && stores(targets.get(i)) ? Use.COPY : Use.KEEP);
    }
    for (Expr target : targets) {
      if (target instanceof Expr.Index index) {
        visit(index.key(), Use.KEEP);
        change(index.target(), Outline.text(index.key()), index.line());
      }
    }
    changing = null;
    replaced.forEach(place -> known.cut(place, targets.get(0).line()));
    for (int i = 0; i < targets.size(); i++) {
      if (targets.get(i) instanceof Expr.Name name) {
        track(name.variable(), i < given.size() ? given.get(i) : null);
        known.reassign(name.variable());
      }
    }
  }

  private void track(Variable variable, @Nullable Fact fact) {
    if (fact != null && !variable.captured()) {
      known.facts.put(variable, fact);
    } else {
      known.facts.remove(variable);
    }
  }

  private boolean stores(Expr target) {
    return target instanceof Expr.Index index && meanings.stores(index.target());
  }

  /** What is known of a local that is given this value, if anything. */
  private @Nullable Fact factOf(Expr value) {
    Expr last = value instanceof Expr.Or choice ? choice.right() : value;
    if (last instanceof Expr.Table table
        && (value instanceof Expr.Table || meanings.of(value).equals(Meanings.STORED))) {
      return Fact.table(
          table.fields().stream()
              .map(
                  field ->
                      field.value() instanceof Expr.Table && field.key() != null
                          ? Outline.text(field.key())
                          : null)
              .filter(Objects::nonNull)
              .collect(Collectors.toSet()));
    }
    String meaning = meanings.of(value);
    if (meaning.equals(Meanings.TABLE) && value.isMultiple()) {
      return Fact.table(Set.of());
    }
    if (!meaning.equals(Meanings.STORED)) {
      return null;
    }
    if (value instanceof Expr.Call call && meanings.of(call.callee()).equals("table.remove")) {
      return Fact.view(List.of(), call.line());
    }
    return value instanceof Expr.Index ? Fact.view(StoredPlaces.of(value, known), 0) : null;
  }

  private static @Nullable Variable variableAt(Expr path) {
    return Outline.root(path) instanceof Expr.Name name ? name.variable() : null;
  }

  /** Notes a change to a key of the table that an expression gives. */
  private void change(Expr table, @Nullable String key, int line) {
    Variable variable = variableAt(table);
    Fact fact = known.facts.get(variable);
    String first = key;
    int levels = 0;
    for (Expr part = table; part instanceof Expr.Index index; part = index.target(), levels++) {
      first = Outline.text(index.key());
      visit(index.key(), Use.KEEP);
    }
    // What an ordinary table holds may be an entity, or a table that others hold too.
    if (variable == null
        || fact == null
        || (fact.plain() && levels > (first != null && fact.nested().contains(first) ? 1 : 0))) {
      changing = null;
      visit(Outline.root(table), Use.READ);
    } else if (known.reachable && (fact.stale() > 0 || fact.cut() > 0)) {
      Change change = new Change(variable, first, line);
      suspects.putIfAbsent(change, fact);
      known.facts.put(variable, fact.with(change));
      work -= fact.unread().size();
    }
  }

  private void visit(Expr expr, Use use) {
    if (++depth > MAX_DEPTH) {
      work = -1;
    } else if (expr instanceof Expr.Name name) {
      use(name.variable(), use, null, expr.line());
    } else if (expr instanceof Expr.Index index) {
      if (index.target() instanceof Expr.Name name) {
        use(name.variable(), Use.READ, Outline.text(index.key()), expr.line());
      } else {
        visit(index.target(), Use.READ);
      }
      visit(index.key(), Use.KEEP);
    } else if (expr instanceof Expr.Call call) {
      call(call, false);
    } else if (expr instanceof Expr.And both) {
      visit(both.left(), Use.TEST);
      visit(both.right(), use);
    } else {
      Variable outer = changing;
      changing = expr instanceof Expr.MethodCall ? null : outer;
      TreeWalk.children(expr).forEach(child -> visit(child, useInside(expr, use)));
      changing = outer;
    }
    depth--;
  }

  private static Use useInside(Expr expr, Use use) {
    if (expr instanceof Expr.Table) {
      return use == Use.COPY ? use : Use.KEEP;
    } else if (expr instanceof Expr.Or || expr instanceof Expr.First) {
      return use;
    }
    return expr instanceof Expr.MethodCall
        ? Use.KEEP
        : expr instanceof Expr.Not ? Use.TEST : Use.READ;
  }

  private void use(Variable variable, Use use, @Nullable String key, int line) {
    if (use == Use.KEEP) {
      shared.add(variable);
    }
    Fact fact = known.facts.get(variable);
    if (fact == null || use == Use.TEST || (use == Use.READ && variable.equals(changing))) {
      return;
    }
    work -= fact.unread().size();
    for (Change change : fact.unread()) {
      if (key == null || change.key() == null || key.equals(change.key())) {
        read.add(change);
      }
    }
    if (use == Use.COPY) {
      known.facts.put(variable, fact.copiedAt(line));
    }
  }

  private void call(Expr.Call call, boolean statement) {
    String function = meanings.of(call.callee());
    List<Expr> arguments = call.arguments();
    Variable outer = changing;
    changing = function.startsWith("math.") ? outer : null;
    visit(call.callee(), Use.KEEP);
    if (CHANGERS.contains(function) && !arguments.isEmpty()) {
      changeArray(function, call, statement);
    } else {
      for (int i = 0; i < arguments.size(); i++) {
        boolean copies =
            i == 0
                ? function.equals("world.spawn")
                : i == 1 && (function.equals("world.ent") || function.equals("world.emit"));
        visit(
            arguments.get(i), copies ? Use.COPY : READERS.contains(function) ? Use.READ : Use.KEEP);
      }
    }
    changing = outer;
  }

  private void changeArray(String function, Expr.Call call, boolean statement) {
    List<Expr> arguments = call.arguments();
    Expr array = arguments.get(0);
    boolean stored = meanings.stores(array);
    List<Object> place = StoredPlaces.of(array, known);
    changing = variableAt(array);
    arguments.stream().skip(1).forEach(argument -> visit(argument, stored ? Use.COPY : Use.KEEP));
    change(array, null, call.line());
    changing = null;
    if (!statement) {
      // What it returns is made of what the array held.
      visit(Outline.root(array), Use.READ);
    }
    if (stored && function.equals("table.remove")) {
      known.cut(
          arguments.size() == 1
              ? StoredPlaces.last(place)
              : StoredPlaces.under(place, StoredPlaces.key(arguments.get(1), known)),
          call.line());
    }
    known.shift(place);
  }
}
