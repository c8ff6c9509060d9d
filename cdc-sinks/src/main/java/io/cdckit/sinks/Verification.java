package io.cdckit.sinks;

import static com.google.common.base.Preconditions.checkArgument;

import io.cdckit.connect.Database;
import io.cdckit.connect.TablePattern;
import io.cdckit.model.TableId;
import io.cdckit.sinks.internal.replica.Layout;
import io.cdckit.sinks.internal.verify.Verifier;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/**
 * Compares a source's tables with a replica's, in chunks and in bounded memory. It only reads, and
 * takes no locks on rows. Rows that differ are read again until they agree or have kept still, so
 * the source and the job may be running.
 *
 * <pre>{@code
 * JdbcSinks.replica(warehouse).verification(shop, "shop.*").run(System.out::println).equal();
 * }</pre>
 */
public final class Verification {
    private final Database source;
    private final TablePattern tables;
    private final Database target;
    private final Layout layout;
    private Duration patience = Duration.ofSeconds(5);
    private int limit = 1_000;

    Verification(Database source, TablePattern tables, Database target, Layout layout) {
        checkArgument(source.isMySql(), "The source must be MySQL, and is %s", source);
        this.source = source;
        this.tables = tables;
        this.target = target;
        this.layout = layout;
    }

    /**
     * What a comparison found.
     *
     * @param rows how many of the source's rows were read
     * @param differences how many differences were reported
     * @param changing how many rows changed on both sides for as long as they were watched
     * @param cutShort the tables that have more differences than the limit
     */
    public record Result(
            int tables, long rows, long differences, long changing, List<TableId> cutShort) {
        /** Whether nothing differs. */
        public boolean equal() {
            return differences == 0;
        }
    }

    /**
     * How long a difference must last. The wait starts again whenever another one goes away, as
     * while a job catches up. Default: 5 seconds.
     */
    public Verification patience(Duration value) {
        checkArgument(!value.isNegative(), "The patience cannot be negative: %s", value);
        patience = value;
        return this;
    }

    /** The most differences to report for one table. Default: 1,000. */
    public Verification limit(int differences) {
        checkArgument(differences > 0, "The limit must be positive, not %s", differences);
        limit = differences;
        return this;
    }

    /** Compares, and hands each difference over. */
    public Result run(Consumer<Difference> found) throws InterruptedException {
        try (Verifier verifier = new Verifier(source, target, layout, patience, limit, found)) {
            return verifier.compare(tables);
        }
    }
}
