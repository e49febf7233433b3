package dev.hatchery.benchmarks.models;

import dev.hatchery.engine.model.SystemBuilder;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;

/**
 * One model, written twice. The two draw different random numbers, so they agree only on the range
 * in which a run ends.
 *
 * @param systems they leave the outcome in the resource {@code outcome}
 * @param plainJava sets up, makes all the ticks, and returns the outcome
 * @param outcome what is counted at the end, which must be from {@code least} to {@code most}
 */
record Model(
    String name,
    int ticks,
    List<SystemBuilder> systems,
    ToDoubleFunction<SplittableRandom> plainJava,
    String outcome,
    double least,
    double most) {}
