package dev.hatchery.lua.compiler;

import static org.objectweb.asm.Opcodes.ARETURN;

import dev.hatchery.lua.runtime.Chunk;
import dev.hatchery.lua.runtime.Prototype;
import dev.hatchery.lua.syntax.FunctionNode;
import java.util.List;

/** Compiles a parsed chunk. It recurses as deeply as the tree. */
public final class ChunkCompiler {
  private ChunkCompiler() {}

  public static Chunk compile(FunctionNode main, String name) {
    ChunkLoader loader = new ChunkLoader();
    Analysis analysis = new Analysis(main);
    for (Body body : analysis.bodies) {
      FunctionClass.generate(new Unit(name, analysis, body, new Plan(body)), loader);
    }
    ClassBuilder chunk = new ClassBuilder("LuaChunk", CompiledChunk.class);
    chunk.emptyConstructor();
    chunk.getter(CompiledChunk.class, "prototype", new Prototype(name, main, List.of()));
    Code code = chunk.override(Chunk.class, "instantiate", Members.ANY_ARITY);
    code.newClosure(analysis.className(main));
    code.finish(ARETURN);
    chunk.finish(loader);
    return loader.instantiate(chunk.name, Chunk.class);
  }
}
