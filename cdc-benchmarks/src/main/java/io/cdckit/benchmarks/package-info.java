/** Benchmarks beside their peers, run by {@code ./cdc bench}. */
@NullMarked
package io.cdckit.benchmarks;

import org.jspecify.annotations.NullMarked;
