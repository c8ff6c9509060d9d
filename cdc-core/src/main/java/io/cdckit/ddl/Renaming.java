package io.cdckit.ddl;

import io.cdckit.model.SchemaAction.RenameTable;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One {@code RENAME TABLE} being applied to a catalog. It follows each table to its last name
 * before reporting anything, so that a table which ends where it is captured never seems to leave,
 * and a swap is seen as one replacement.
 */
final class Renaming {
    private final Application statement;
    private final Tracked tracked;
    private final Predicate<TableId> captured;
    private final List<Journey> journeys = new ArrayList<>();

    Renaming(Application statement, Tracked tracked, Predicate<TableId> captured) {
        this.statement = statement;
        this.tracked = tracked;
        this.captured = captured;
    }

    void run(List<Ddl.Step> steps) {
        List<Runnable> reports = new ArrayList<>();
        Map<TableId, Journey> byLastName = new HashMap<>();
        for (Ddl.Step step : steps) {
            TableId from = statement.known(step.from());
            TableId to = statement.inKnownDatabase(step.to());
            Journey begun = byLastName.remove(from);
            if (begun == null && statement.isFree(from)) {
                continue; // RENAME TABLE also renames views.
            }
            TableDefinition before = tracked.get(from);
            TableDefinition after = statement.move(from, to, before);
            statement.store(to, after);
            Journey journey = begun != null ? begun : new Journey(from, before);
            if (begun == null) {
                journeys.add(journey);
            }
            journey.last = to;
            byLastName.put(to, journey);
            reports.add(() -> reportStep(journey, new Ddl.Step(from, to), before, after));
        }
        for (Journey journey : journeys) {
            if (tracked.get(journey.last) == null) {
                statement.store(journey.last, statement.lookUp(journey.last));
            }
        }
        reports.forEach(Runnable::run);
    }

    /** A table's way through one {@code RENAME TABLE}. */
    private static final class Journey {
        final TableId first;
        final @Nullable TableDefinition definition;
        TableId last;

        Journey(TableId first, @Nullable TableDefinition definition) {
            this.first = first;
            this.definition = definition;
            this.last = first;
        }
    }

    private void reportStep(
            Journey journey,
            Ddl.Step step,
            @Nullable TableDefinition before,
            @Nullable TableDefinition after) {
        boolean leaves = !captured.test(journey.last);
        TableDefinition last = tracked.get(journey.last);
        if (!captured.test(journey.first)) {
            if (step.to().equals(journey.last)) {
                Journey ousted =
                        journeys.stream()
                                .filter(
                                        other ->
                                                other.first.equals(journey.last)
                                                        && !captured.test(other.last))
                                .findAny()
                                .orElse(null);
                statement.arrived(journey.last, ousted == null ? null : ousted.definition, last);
            }
        } else if (!leaves) {
            statement.add(
                    step.from(),
                    List.of(new RenameTable(step.to(), true)),
                    before,
                    step.to().equals(journey.last) ? last : after);
        } else if (step.from().equals(journey.first)
                && journeys.stream()
                        .noneMatch(
                                other ->
                                        other.last.equals(journey.first)
                                                && !captured.test(other.first))) {
            statement.add(
                    journey.first, List.of(new RenameTable(journey.last, false)), before, last);
        }
    }
}
