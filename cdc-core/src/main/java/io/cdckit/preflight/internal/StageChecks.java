package io.cdckit.preflight.internal;

import io.cdckit.connect.SetupException;
import io.cdckit.connect.internal.Announcement;
import io.cdckit.ddl.Definitions;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.SchemaChange;
import io.cdckit.model.TableDefinition;
import io.cdckit.time.internal.TimeColumn;
import io.cdckit.time.internal.TimeRule;
import io.cdckit.transform.ChangeTransform;
import io.cdckit.transform.Transforms;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.util.InstantiationUtil;
import org.jspecify.annotations.Nullable;

/**
 * Tries the source's transforms and time column on the tables, with no rows. It stops at a
 * transform of the user's own, which may do anything.
 */
final class StageChecks {
    private static final String CORRECT_RULE = "Correct the rule, or remove it.";

    private StageChecks() {}

    static void run(
            Inspection inspection, List<ChangeTransform> transforms, @Nullable TimeRule time)
            throws SQLException {
        // A job that starts in the past meets the tables as they were then.
        TimeColumn column =
                time != null
                                && inspection.settings().start().readsSnapshot()
                                && !inspection.job().mayResume()
                        ? time.column()
                        : null;
        boolean triable =
                transforms.isEmpty() ? column != null : transforms.get(0) instanceof Transforms;
        if (!triable || inspection.failed("grant") || inspection.failed("tables")) {
            return;
        }
        List<TableDefinition> tables =
                Definitions.readAll(inspection.connection(), inspection.tables);
        for (int i = 0; i < transforms.size(); i++) {
            if (tables.isEmpty() || !(transforms.get(i) instanceof Transforms rules)) {
                return;
            }
            try {
                rules.check(tables)
                        .forEach(found -> inspection.warning("transforms", found, CORRECT_RULE));
                if (column != null || i + 1 < transforms.size()) {
                    tables = after(rules, tables);
                }
            } catch (SetupException e) {
                inspection.error("transforms", String.valueOf(e.getMessage()), CORRECT_RULE);
                return;
            }
        }
        if (column != null) {
            checkColumn(inspection, column, tables);
        }
    }

    /** The tables as a transform announces them, which are none if it drops all DDL. */
    private static List<TableDefinition> after(Transforms rules, List<TableDefinition> tables) {
        List<DataChangeInfo> announced = new ArrayList<>();
        Transforms trial;
        try {
            trial = InstantiationUtil.clone(rules, Thread.currentThread().getContextClassLoader());
        } catch (IOException | ClassNotFoundException e) {
            throw new SetupException("The rules cannot be serialized: " + e, e);
        }
        tables.forEach(
                table -> trial.apply(Announcement.of(table), new ListCollector<>(announced)));
        return announced.stream()
                .map(DataChangeInfo::schemaChange)
                .filter(Objects::nonNull)
                .map(SchemaChange::after)
                .filter(Objects::nonNull)
                .toList();
    }

    private static void checkColumn(
            Inspection inspection, TimeColumn column, List<TableDefinition> tables) {
        List<String> faults = new ArrayList<>();
        for (TableDefinition table : tables) {
            try {
                column.find(table);
            } catch (IllegalArgumentException e) {
                faults.add(String.valueOf(e.getMessage()));
            }
        }
        if (!faults.isEmpty()) {
            int more = faults.size() - 1;
            inspection.error(
                    "event-time",
                    faults.get(0) + (more > 0 ? " " + more + " more table(s) fail so." : ""),
                    "Name a time column that every table has, or read the others with another"
                            + " source.");
        }
    }
}
