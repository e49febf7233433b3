package dev.hatchery.engine.specializer;

import static java.util.Objects.requireNonNull;
import static org.objectweb.asm.Opcodes.*;

import dev.hatchery.engine.cell.ColumnKey;
import dev.hatchery.engine.model.FieldType;
import dev.hatchery.engine.model.Tags;
import dev.hatchery.engine.rules.WorldCosts;
import dev.hatchery.engine.script.WorldAccess;
import dev.hatchery.engine.site.Checks;
import dev.hatchery.engine.site.EntityFieldSite;
import dev.hatchery.engine.site.MemberName;
import dev.hatchery.engine.site.MemberSite;
import dev.hatchery.engine.site.PathSite;
import dev.hatchery.engine.site.ResourceNumber;
import dev.hatchery.engine.site.ResourceSite;
import dev.hatchery.engine.site.RootSite;
import dev.hatchery.engine.site.SiteTable;
import dev.hatchery.engine.site.SpecializedRun;
import dev.hatchery.engine.site.StoredNodes;
import dev.hatchery.engine.specializer.bytecode.Assembler;
import dev.hatchery.engine.specializer.operand.Coercions;
import dev.hatchery.engine.specializer.operand.Facts;
import dev.hatchery.engine.specializer.operand.StoredPath;
import dev.hatchery.engine.specializer.operand.Value;
import dev.hatchery.engine.specializer.speculation.Guess;
import dev.hatchery.engine.specializer.speculation.Uses;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compiles what is done inside stored arrays and objects; see {@link StoredPath}. */
final class PathCompiler {
  private final Compilation pass;

  PathCompiler(Compilation pass) {
    this.pass = pass;
  }

  /** The path of a resource, or else of the field of the row in that local. */
  Value start(
      String name, @Nullable RootSite resource, int row, IndexCompiler.Access at, boolean indexed) {
    StoredPath.Root root =
        new StoredPath.Root(name, resource, row, pass.guess(Guess.CONTAINER, at.node()));
    StoredPath path = path(root, resource == null ? List.of(name) : List.of(), List.of());
    return hold(path, () -> pushFromRoot(path), at, indexed);
  }

  Value read(StoredPath parent, IndexCompiler.Access access, boolean indexed) {
    Assembler code = pass.code;
    prepare(parent);
    StoredPath child = extend(parent, access);
    Runnable pushChild = () -> pushChild(parent, child);
    FieldCompiler.Reading reading = pass.fields.reading(access, indexed);
    if (reading == FieldCompiler.Reading.PATH) {
      return hold(child, pushChild, access, indexed);
    }
    if (reading == FieldCompiler.Reading.NUMBER && child.isAllNames()) {
      return pass.shortCuts.readNumber(
          SiteTable.keyOf(child.names()),
          child.root().row(),
          () -> {
            pushSite(child);
            code.push(child.root().guess());
            pass.check(MemberSite.class, "number", pass.guess(Guess.NUMBER, access.node()));
          });
    }
    return readPeeking(
        child, (local, found) -> peekNumber(parent, child, local, found), reading, access);
  }

  interface Peek {
    /**
     * Jumps if the value is a number that is quick to find, which is then in the local.
     *
     * @return what pushes the value in any case
     */
    Runnable attempt(int local, Assembler.Target found);
  }

  /** Reads the value at a path as a number, or as a mixed value. */
  Value readPeeking(
      StoredPath child, Peek peek, FieldCompiler.Reading reading, IndexCompiler.Access access) {
    Assembler code = pass.code;
    Assembler.Target end = new Assembler.Target();
    int number = code.newLocals(2);
    if (reading == FieldCompiler.Reading.NUMBER) {
      peek.attempt(number, end).run();
      pass.check(Checks.class, "number", pass.guess(Guess.NUMBER, access.node()));
      code.store(DSTORE, number);
      code.place(end);
      return pass.coerce.inLocal(number);
    }
    pass.coerce.pushNumberMark();
    int other = code.keep(ASTORE);
    peek.attempt(number, end).run();
    keepMixed(child, number, other);
    code.place(end);
    return new Value.Mixed(number, other, access.in().facts.uses(access.node()));
  }

  /** Takes what was read at a path from the stack, with its view in place of a node. */
  private void keepMixed(StoredPath child, int number, int other) {
    Assembler code = pass.code;
    Assembler.Target visible = new Assembler.Target();
    code.instruction(DUP);
    code.call(StoredNodes.class, "needsView");
    code.jump(IFEQ, visible);
    code.instruction(POP);
    pushPathSite(child);
    pass.check(PathSite.class, "view", child.root().guess());
    code.place(visible);
    code.instruction(DUP);
    code.call(Checks.class, "numberPart");
    code.store(DSTORE, number);
    code.call(Checks.class, "otherPart");
    code.store(ASTORE, other);
  }

  /** Whether it is an {@code entities} component, whose elements are read by {@link #listed}. */
  boolean isReferenceList(StoredPath path) {
    return path.root().resource() == null
        && new ColumnKey(path.root().name(), null).typeIn(pass.setting.components())
            == FieldType.ENTITIES;
  }

  /** The entity at a position in such a list, or nil. */
  Value.Row listed(StoredPath list, Value position) {
    prepare(list);
    pass.code.constant(pass.sites.field(list.root().name()));
    pushRow(list);
    pass.coerce.pushPosition(position);
    pass.check(EntityFieldSite.class, "listedRow", list.root().guess());
    return new Value.Row(pass.code.keep(ISTORE), true, Tags.NONE);
  }

  /** A {@link Peek} at a child. */
  private Runnable peekNumber(
      StoredPath parent, StoredPath child, int local, Assembler.Target found) {
    Assembler code = pass.code;
    Value key = child.keys().isEmpty() ? Value.NIL : child.keys().get(child.keys().size() - 1);
    MemberName name = Coercions.constant(key) instanceof String text ? new MemberName(text) : null;
    if (pass.shortCuts.areTaken() && child.isAllNames()) {
      pass.shortCuts.peek(SiteTable.keyOf(child.names()), child.root().row(), local, found);
    }
    if (!pass.shortCuts.areTaken() || child.keys().isEmpty()) {
      return () -> pushChild(parent, child);
    }
    List<String> names = constantNames(child.keys());
    if (names != null && child.root().resource() instanceof ResourceSite resource) {
      code.constant(resource.member(names));
      code.call(ResourceNumber.class, "peek");
      pass.shortCuts.jumpIfNumber(local, found);
      return () -> pushChild(parent, child);
    }
    pushNode(parent);
    int node = code.keep(ASTORE);
    code.load(ALOAD, node);
    pushKey(key, name);
    code.call(
        StoredNodes.class,
        name != null ? "peekMember" : Coercions.isNumber(key) ? "peekElement" : "peekEntry");
    pass.shortCuts.jumpIfNumber(local, found);
    return () -> {
      code.load(ALOAD, node);
      step(key, name, child);
    };
  }

  /** Null unless all the keys are constant names. */
  private static @Nullable List<String> constantNames(List<Value> keys) {
    List<String> names = new ArrayList<>();
    for (Value key : keys) {
      if (!(Coercions.constant(key) instanceof String name)) {
        return null;
      }
      names.add(name);
    }
    return names;
  }

  void write(StoredPath parent, IndexCompiler.Access access, Value value) {
    prepare(parent);
    StoredPath child = extend(parent, access);
    int guess = child.root().guess();
    if (child.isAllNames()) {
      Value settled = pass.coerce.settle(value);
      Runnable set =
          () -> {
            pushSite(child);
            pass.check(
                MemberSite.class, pass.fields.pushToStore(settled) ? "setNumber" : "set", guess);
          };
      if (Coercions.isNumber(value) && pass.sites.member(child.names()).takesAnyNumber()) {
        int steps = WorldCosts.replaceScalar(child.names().size() - 1);
        pass.shortCuts.writeNumber(
            SiteTable.keyOf(child.names()), child.root().row(), settled, steps, set);
      } else {
        set.run();
      }
    } else {
      Assembler.Target done = new Assembler.Target();
      Value key = child.keys().get(child.keys().size() - 1);
      boolean mayBeMember =
          parent.isAllNames()
              && !Coercions.isNumber(key)
              && (Coercions.isNumber(value) || value instanceof Value.Mixed);
      Value settled = mayBeMember ? pass.coerce.settle(value) : value;
      if (mayBeMember && pass.shortCuts.areTaken()) {
        pushSite(parent);
        pass.coerce.pushAsMixed(key);
        pass.coerce.pushAsMixed(settled);
        pass.code.call(MemberSite.class, "tryMember");
        pass.code.jump(IFNE, done);
      }
      pushPathSite(child);
      pass.check(PathSite.class, pass.fields.pushToStore(settled) ? "setNumber" : "set", guess);
      pass.code.place(done);
    }
    pass.writes.under(child.root().name());
  }

  /** Pushes {@code #path}, as an int. */
  void pushLength(StoredPath path) {
    prepare(path);
    if (isReferenceList(path)) {
      pass.code.constant(pass.sites.field(path.root().name()));
      pushRow(path);
      pass.check(EntityFieldSite.class, "listLength", path.root().guess());
    } else {
      pushNode(path);
      pass.check(StoredNodes.class, "length", path.root().guess());
    }
  }

  /** Pushes the view that the general tier would have, or nil. */
  void pushView(StoredPath path) {
    Assembler code = pass.code;
    Assembler.Target end = new Assembler.Target();
    if (path.isOptional()) {
      code.instruction(ACONST_NULL);
      code.load(ILOAD, path.present());
      code.jump(IFEQ, end);
      code.instruction(POP);
    }
    checkUnmoved(path);
    pushPathSite(path);
    pass.check(PathSite.class, "view", path.root().guess());
    code.place(end);
  }

  /** The path, which must not be nil, with its node at hand for as long as nothing is written. */
  StoredPath withNode(StoredPath path) {
    prepare(path);
    pushNode(path);
    int node = pass.code.keep(ASTORE);
    return path.holding(StoredPath.NO_LOCAL, node, writesUnder(path), path.uses());
  }

  /** Makes sure that what a read has reached is an array or an object, unless its next use will. */
  Value hold(StoredPath path, Runnable push, IndexCompiler.Access at, boolean indexed) {
    Assembler code = pass.code;
    code.allocate(WorldCosts.CHILD_VIEW_BYTES);
    Uses uses = indexed ? null : at.in().facts.uses(at.node());
    boolean optional = uses != null && uses.has(Uses.TESTED);
    int guess = indexed ? 0 : pass.guess(Guess.CONTAINER, at.node());
    int node = StoredPath.NO_LOCAL;
    if (!path.isAllNames() || (uses != null && uses.has(Uses.AS_NODE))) {
      push.run();
      if (!indexed) {
        pass.check(StoredNodes.class, optional ? "optionalNode" : "node", guess);
      }
      node = code.keep(ASTORE);
      if (optional) {
        code.load(ALOAD, node);
        code.call(Objects.class, "nonNull");
      }
    } else if (!indexed) {
      pushSite(path);
      code.push(path.root().guess());
      pass.check(MemberSite.class, optional ? "isPresent" : "requireContainer", guess);
    }
    int present = optional ? code.keep(ISTORE) : StoredPath.NO_LOCAL;
    return path.readBy(noteRead(path, at)).holding(present, node, writesUnder(path), uses);
  }

  /** Checks what every use of a path needs. */
  void prepare(StoredPath path) {
    if (path.isOptional()) {
      pass.code.load(ILOAD, path.present());
      pass.check(Checks.class, "require", pass.guess(Guess.NO_ERROR, PathCompiler.class));
    }
    checkUnmoved(path);
  }

  private void checkUnmoved(StoredPath path) {
    StoredPath.Read read = requireNonNull(path.read());
    if (read.writes() == writesUnder(path) || hasFreshNode(path)) {
      return;
    }
    pass.raise(read.outlivesWrite());
    if (read.moves() != StoredPath.NO_LOCAL) {
      pass.code.load(ILOAD, read.moves());
      pushMoves(path);
      pass.check(Checks.class, "requireEqual", read.guess());
    }
  }

  private StoredPath.Read noteRead(StoredPath path, IndexCompiler.Access at) {
    Facts.Flag outlivesWrite = at.in().facts.at(at.node(), 1, Facts.Flag.class, Facts.Flag::new);
    int moves = StoredPath.NO_LOCAL;
    if (outlivesWrite.set) {
      pushMoves(path);
      moves = pass.code.keep(ISTORE);
    }
    return new StoredPath.Read(
        pass.guess(Guess.CONTAINER, at.node()), writesUnder(path), outlivesWrite, moves);
  }

  private void pushMoves(StoredPath path) {
    pass.code.run();
    pass.code.push(WorldAccess.moveIndex(path.root().name(), path.level()));
    pass.code.call(SpecializedRun.class, "moves");
  }

  private int writesUnder(StoredPath path) {
    return pass.writes.count(path.root().name());
  }

  private boolean hasFreshNode(StoredPath path) {
    return path.node() != StoredPath.NO_LOCAL && path.nodeAt() == writesUnder(path);
  }

  StoredPath extend(StoredPath parent, IndexCompiler.Access access) {
    String name = access.plainName();
    if (name != null && parent.isAllNames()) {
      return path(parent.root(), plus(parent.names(), name), List.of());
    }
    Value key = access.key();
    if (name != null) {
      key = new Value.Constant(name);
    } else if (Coercions.isNumber(key)) {
      key = pass.coerce.settle(key);
    } else if (!(key instanceof Value.Mixed)) {
      pass.coerce.pushBoxed(key);
      key = pass.coerce.keepBoxed();
    }
    return path(parent.root(), parent.names(), plus(parent.keys(), key));
  }

  private static StoredPath path(StoredPath.Root root, List<String> names, List<Value> keys) {
    return new StoredPath(
        root, names, keys, null, StoredPath.NO_LOCAL, StoredPath.NO_LOCAL, 0, null);
  }

  private static <T> List<T> plus(List<T> list, T last) {
    return Stream.concat(list.stream(), Stream.of(last)).toList();
  }

  private void pushChild(StoredPath parent, StoredPath child) {
    if (child.isAllNames()) {
      pushFromRoot(child);
    } else {
      pushNode(parent);
      step(child.keys().get(child.keys().size() - 1), child);
    }
  }

  private void pushNode(StoredPath path) {
    if (hasFreshNode(path)) {
      pass.code.load(ALOAD, path.node());
    } else {
      pass.use(path, Uses.AS_NODE);
      pushFromRoot(path);
    }
  }

  private void pushFromRoot(StoredPath path) {
    pushSite(path);
    pass.check(rootSite(path).getClass(), "value", path.root().guess());
    path.keys().forEach(key -> step(key, path));
  }

  /** Takes a node, and pushes what it has under the key. */
  private void step(Value key, StoredPath path) {
    step(key, Coercions.constant(key) instanceof String name ? new MemberName(name) : null, path);
  }

  /** Says which method of {@link StoredNodes} takes such a key. */
  private String pushKey(Value key, @Nullable MemberName name) {
    if (name != null) {
      pass.code.constant(name);
      return "member";
    }
    if (Coercions.isNumber(key)) {
      pass.coerce.pushPosition(key);
      return "element";
    }
    pass.coerce.pushAsMixed(key);
    return "entry";
  }

  private void step(Value key, @Nullable MemberName name, StoredPath path) {
    String method = pushKey(key, name);
    pass.code.run();
    pass.code.call(SpecializedRun.class, "world");
    pass.check(StoredNodes.class, method, path.root().guess());
  }

  private RootSite rootSite(StoredPath path) {
    RootSite resource = path.root().resource();
    return resource != null ? resource : pass.sites.member(path.names());
  }

  /** Pushes the site of the path's fixed part, and the row. */
  private void pushSite(StoredPath path) {
    pass.code.constant(rootSite(path));
    pushRow(path);
  }

  private void pushRow(StoredPath path) {
    if (path.root().resource() == null) {
      pass.code.load(ILOAD, path.root().row());
    } else {
      pass.code.push(0);
    }
  }

  /** Pushes a {@link PathSite} that has been given the computed keys, and the row. */
  void pushPathSite(StoredPath path) {
    List<Value> keys = path.keys();
    @Nullable MemberName[] names = new MemberName[keys.size()];
    pass.code.constant(pass.sites.add(new PathSite(rootSite(path), names)));
    for (int i = 0; i < keys.size(); i++) {
      if (Coercions.constant(keys.get(i)) instanceof String name) {
        names[i] = new MemberName(name);
      } else {
        pass.code.push(i);
        pass.coerce.pushAsMixed(keys.get(i));
        pass.code.call(PathSite.class, "at");
      }
    }
    pushRow(path);
  }
}
