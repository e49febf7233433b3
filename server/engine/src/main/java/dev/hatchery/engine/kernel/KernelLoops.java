package dev.hatchery.engine.kernel;

import dev.hatchery.engine.columns.ColumnLoop;
import dev.hatchery.engine.columns.Frame;

/** What one version of a kernel's code is compiled to; see {@link ColumnLoop}. */
interface KernelLoops {
  int runRange(Frame frame, int from, int to);

  int runSlots(Frame frame, int from, int to);

  default int run(Frame frame, int from, int to, boolean bySlots) {
    return bySlots ? runSlots(frame, from, to) : runRange(frame, from, to);
  }
}
