package dev.warmq.jobs.advice;

import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A change that may lower the bill.
 *
 * @param instruction tells the user how to make it, given the layout after all advised edits
 */
record Edit(
    Finding.Kind kind,
    String problem,
    Consumer<Layout> change,
    Function<Layout, String> instruction) {}
