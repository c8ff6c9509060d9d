package io.cdckit.sinks.internal.replica;

import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.RowImage;
import io.cdckit.model.TableId;
import io.cdckit.sinks.DeadLetter;
import io.cdckit.sinks.internal.writer.Hashes;
import java.util.function.UnaryOperator;

/** A replica's dead letters. They must keep up with whatever happens to their table. */
final class Letters {
    private Letters() {}

    static DataChangeInfo change(DeadLetter letter) {
        return ((DeadLetter.Row) letter.write()).change();
    }

    /** The letter for this table, with its images mapped. */
    static DeadLetter withRows(DeadLetter letter, TableId target, UnaryOperator<RowImage> mapping) {
        DataChangeInfo old = change(letter);
        RowImage before = old.before();
        RowImage after = old.after();
        DataChangeInfo mapped =
                DataChangeInfo.row(
                                old.operation(),
                                before == null ? null : mapping.apply(before),
                                after == null ? null : mapping.apply(after),
                                null,
                                DataChangeInfo.NO_TIME,
                                0)
                        .withOriginOf(old);
        return new DeadLetter(
                letter.job(),
                mapped.row().definition().primaryKey().isEmpty()
                        ? letter.key()
                        : Hashes.of(mapped.key().values()),
                new DeadLetter.Row(target, mapped),
                letter.position(),
                letter.sqlState(),
                letter.errorCode(),
                letter.error(),
                letter.failedAt());
    }
}
