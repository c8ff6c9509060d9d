package io.cdckit.sinks;

import java.io.Serializable;

/** Hears what a sink would have done. */
@FunctionalInterface
public interface DryRunReport extends Serializable {

    /** Takes one statement or one count of rows. It holds no row values. */
    void accept(String line);
}
