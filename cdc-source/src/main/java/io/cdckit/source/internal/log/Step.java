package io.cdckit.source.internal.log;

import org.jspecify.annotations.Nullable;

/** What the log says next. Everything but {@link Idle} lies between a begin and an end. */
public sealed interface Step
        permits RowsEvent,
                LoggedStatement,
                Step.Begin,
                Step.End,
                Step.Savepoint,
                Step.Idle,
                Step.Xa,
                Step.MissingXa {

    /**
     * A transaction starts.
     *
     * @param origin the part of its GTID before the number, if it has a GTID
     */
    record Begin(
            LogOffset offset,
            long serverId,
            @Nullable String origin,
            long number,
            long commitMicros)
            implements Step {

        /** The GTID, if there is one. */
        public @Nullable String gtid() {
            return origin == null ? null : origin + ":" + number;
        }
    }

    /** A transaction ends. MySQL logs a rollback if it involved a non-transactional table. */
    enum End implements Step {
        COMMIT,
        ROLLBACK
    }

    /** A savepoint is set, or the transaction is rolled back to it. */
    record Savepoint(String name, boolean rollBack) implements Step {}

    /** Between transactions: a heartbeat, which says that the log has no more, or a new file. */
    enum Idle implements Step {
        HEARTBEAT,
        MOVED
    }

    /** An XA statement. {@link LogStream} resolves these and passes none on. */
    record Xa(Verb verb, String xid) implements Step {
        enum Verb {
            START,
            ONE_PHASE,
            COMMIT,
            ROLLBACK
        }
    }

    /** Stands for the rows of an XA transaction that was prepared before the stream began. */
    record MissingXa() implements Step {}
}
