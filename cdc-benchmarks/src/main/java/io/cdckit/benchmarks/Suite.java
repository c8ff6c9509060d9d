package io.cdckit.benchmarks;

import java.util.List;

/**
 * Benchmarks that share their set-up. {@link Bench} finds every implementation in this package, and
 * calls its constructor with no arguments.
 */
interface Suite {

    /** The names that select its benchmarks. */
    List<String> names();

    /** Runs those that are wanted, of which there is at least one. */
    void run(Run run) throws Exception;
}
