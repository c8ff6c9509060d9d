package io.cdckit.source.internal.copy;

import com.google.common.collect.Iterators;
import io.cdckit.model.RowImage;
import io.cdckit.model.TableDefinition;
import io.cdckit.source.internal.log.LogOffset;
import io.cdckit.source.internal.log.LogPoint;
import io.cdckit.source.internal.server.Bracket;
import java.io.Closeable;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;

/** The rows of a key range exactly as they were at one point in the log. */
public final class Chunk implements Closeable {
    private final TableDefinition definition;
    private final Bracket.Window window;
    private final RowSpool spool;
    private final Predicate<RowImage> inDoubt;
    private final List<RowImage> settled;

    /** The rows that were read, with the ones in doubt replaced by what the log says of them. */
    Chunk(
            TableDefinition definition,
            Bracket.Window window,
            RowSpool spool,
            Predicate<RowImage> inDoubt,
            List<RowImage> settled) {
        this.definition = definition;
        this.window = window;
        this.spool = spool;
        this.inDoubt = inDoubt;
        this.settled = settled;
    }

    /** The definition of the rows. */
    public TableDefinition definition() {
        return definition;
    }

    /** The rows reflect every logged change before this point, and none after it. */
    public LogPoint point() {
        return window.high();
    }

    /** They reflect the changes that leave no trace in the log at least up to here. */
    public LogOffset surelyAfter() {
        return window.low();
    }

    /** Roughly the number of rows. */
    public long size() {
        return spool.rows();
    }

    /** The rows, once. They are decoded as they are taken. */
    Iterator<RowImage> rows() {
        return window.rows().isEmpty()
                ? spool.read()
                : Iterators.concat(
                        Iterators.filter(spool.read(), row -> !inDoubt.test(row)),
                        settled.iterator());
    }

    @Override
    public void close() {
        spool.close();
    }
}
