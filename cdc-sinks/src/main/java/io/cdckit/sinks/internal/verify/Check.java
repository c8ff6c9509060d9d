package io.cdckit.sinks.internal.verify;

import io.cdckit.sinks.Difference;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The comparison of one table. A suspect is a row that differed once, named as the check likes. */
interface Check {

    /** Takes a suspect, and returns whether to look for more. */
    @FunctionalInterface
    interface Suspects {
        boolean add(Object suspect) throws SQLException, InterruptedException;
    }

    /**
     * A row on both sides at one moment.
     *
     * @param source something that changes whenever the source's row does
     * @param difference null if the two agree
     */
    record Look(Object source, Object target, @Nullable Difference difference) {}

    /** Goes through the table, and returns the number of the source's rows. */
    long search(Suspects suspects) throws SQLException, InterruptedException;

    /** Reads suspects again. */
    Map<Object, Look> look(List<Object> suspects) throws SQLException;
}
