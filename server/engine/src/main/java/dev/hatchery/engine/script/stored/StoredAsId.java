package dev.hatchery.engine.script.stored;

import dev.hatchery.lua.runtime.HostTable;

/** A table whose id is stored in place of its contents. A class, as that is quicker to test for. */
public abstract class StoredAsId extends HostTable {
  public abstract long id();
}
