package dev.hatchery.server.store;

/** The world has been claimed by another server, or deleted. Nothing was written. */
public final class FencedException extends StoreException {
  public FencedException() {
    super("another server has taken the world over");
  }
}
