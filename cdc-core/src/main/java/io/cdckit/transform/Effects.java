package io.cdckit.transform;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import io.cdckit.connect.SetupException;
import io.cdckit.ddl.MySqlText;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.SchemaChange;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the {@link Effect} of one subtask's rules on each table it has passed on, and refuses a
 * restore under rules with another. Those would reach only later changes. Rules that are merely
 * written differently, or that concern other tables and columns, pass.
 */
@Internal
public final class Effects {
    private static final int VERSION = 1;
    private static final String SAMPLE = "x".repeat(600);

    private final List<Transforms> chain;
    private final Map<Rule, String> descriptions = new IdentityHashMap<>();
    private final String fingerprint;
    private final Map<TableId, TableDefinition> seen = new HashMap<>();
    private final Map<TableId, Effect> effects = new LinkedHashMap<>();
    private @Nullable TableDefinition last;
    private byte @Nullable [] stored;

    /** Of these running transforms. Those of the user's own are taken to change nothing. */
    public Effects(List<ChangeTransform> transforms) {
        chain = Lists.newArrayList(Iterables.filter(transforms, Transforms.class));
        fingerprint = digest(chain.stream().map(step -> text(step.rules())).toList().toString());
    }

    private String text(Rules rules) {
        return Stream.of(
                        rules.all().stream().map(rule -> rule + describe(rule)).toList(),
                        rules.operations(),
                        rules.tableCase(),
                        rules.columnCase(),
                        rules.tablePrefix(),
                        rules.changedColumns(),
                        rules.sourceTable())
                .toList()
                .toString();
    }

    private static String digest(String text) {
        return Hashing.sha256().hashString(text, UTF_8).toString();
    }

    /** A rule's argument, as far as it can be compared. A function's code cannot. */
    private String describe(Rule rule) {
        return descriptions.computeIfAbsent(
                rule,
                ignored ->
                        switch (rule.kind()) {
                            case MASK -> describe(rule.argument(Mask.class));
                            case MAP_VALUE, MAP_TYPE ->
                                    "mapped to "
                                            + MySqlText.type(rule.argument(Mapping.class).type());
                            case ROUTE, RENAME_COLUMN -> String.valueOf(rule.argument());
                            default -> "";
                        });
    }

    private static String describe(Mask mask) {
        String masked = String.valueOf(mask.converter(mask.type()).convert(SAMPLE));
        return mask.isHash()
                ? "hashed (key fingerprint " + masked.substring(0, 8) + ")"
                : "masked as " + masked;
    }

    /** Notes a change as it was before the transforms, once they have had it. */
    public void note(DataChangeInfo change) {
        if (change.operation().isRow()) {
            see(change.row().definition());
            return;
        }
        SchemaChange ddl = change.schemaChange();
        if (ddl == null) {
            return;
        }
        if (ddl.actions().stream()
                .anyMatch(
                        action ->
                                action instanceof SchemaAction.DropTable
                                        || action instanceof SchemaAction.RenameTable)) {
            seen.remove(change.table());
            effects.remove(change.table());
            last = null;
            stored = null;
        }
        see(ddl.after());
    }

    private void see(@Nullable TableDefinition table) {
        if (table != null && table != last && seen.put(table.id(), table) != table) {
            effects.remove(table.id());
            stored = null;
        }
        last = table;
    }

    /** The state. The same array is returned until a table changes. */
    public byte[] toBytes() {
        if (stored != null) {
            return stored;
        }
        seen.forEach(
                (id, table) ->
                        effects.computeIfAbsent(
                                id, ignored -> Effect.none(table).under(chain, this::describe)));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out =
                new DataOutputStream(new BufferedOutputStream(new DeflaterOutputStream(bytes)))) {
            out.writeInt(VERSION);
            out.writeUTF(fingerprint);
            out.writeInt(effects.size());
            for (Effect effect : effects.values()) {
                effect.write(out);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        stored = bytes.toByteArray();
        return stored;
    }

    /**
     * Takes over a subtask's state. One that read only a snapshot has not seen the DDL since.
     *
     * @param read whether the job still reads a table
     * @param exists whether a table, and its column unless that is empty, may still exist
     * @throws SetupException if the rules would now make something else of a table
     */
    public void restore(
            byte[] state, Predicate<TableId> read, BiPredicate<TableId, String> exists) {
        stored = null;
        try (DataInputStream in =
                new DataInputStream(
                        new BufferedInputStream(
                                new InflaterInputStream(new ByteArrayInputStream(state))))) {
            if (in.readInt() > VERSION) {
                throw new SetupException(
                        "The state of the transforms was written by a newer CDC Kit. Use that one.");
            }
            boolean sameRules = in.readUTF().equals(fingerprint);
            for (int i = in.readInt(); i > 0; i--) {
                Effect old = Effect.read(in);
                if (read.test(old.table())) {
                    effects.put(old.table(), sameRules ? old : carriedOver(old, exists));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException("The state of the transforms is damaged", e);
        }
    }

    private Effect carriedOver(Effect old, BiPredicate<TableId, String> exists) {
        TableId table = old.table();
        Effect now = old.under(chain, this::describe);
        if (now.fate().equals(Effect.LEFT_OUT) || allowsChange(table)) {
            return now;
        }
        if (!now.fate().equals(old.fate()) && exists.test(table, "")) {
            throw refusal(table, "Table " + table, old.fate(), now.fate());
        }
        for (int i = 0; i < now.fields().size(); i++) {
            Effect.Field was = old.fields().get(i);
            String fate = now.fields().get(i).fate();
            if (!fate.equals(was.fate()) && exists.test(table, was.name())) {
                throw refusal(table, "Column '" + was.name() + "' of " + table, was.fate(), fate);
            }
        }
        return now;
    }

    private boolean allowsChange(TableId source) {
        TableId table = source;
        for (Transforms step : chain) {
            TableId name = table;
            if (step.rules().of(Rule.Kind.ALLOW_CHANGED).anyMatch(r -> r.tables().matches(name))) {
                return true;
            }
            table = step.rules().target(name);
        }
        return false;
    }

    private static SetupException refusal(TableId table, String subject, String was, String now) {
        return new SetupException(
                ("%s was %s when the job's state was taken, and would now be %s. Only later changes"
                                + " would get the new rules. Restore with the old rules, or start with"
                                + " no state to send all rows again. To leave earlier rows as they"
                                + " are, add the rule allowChangedRules(\"%s\").")
                        .formatted(subject, was, now, table));
    }
}
