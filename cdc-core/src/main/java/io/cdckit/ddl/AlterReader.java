package io.cdckit.ddl;

import io.cdckit.model.Column;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.SchemaAction.Placement;
import io.cdckit.model.TableId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the clauses of {@code ALTER TABLE}. */
final class AlterReader {
    /** The clauses that end a statement, and may hold commas of their own. */
    private static final String[] LAST_CLAUSES = {
        "PARTITION BY", "REMOVE PARTITIONING", "ADD PARTITION", "DROP PARTITION",
                "TRUNCATE PARTITION", "COALESCE PARTITION",
        "REORGANIZE PARTITION", "EXCHANGE PARTITION", "DISCARD PARTITION", "IMPORT PARTITION",
                "ANALYZE PARTITION", "CHECK PARTITION",
        "OPTIMIZE PARTITION", "REBUILD PARTITION", "REPAIR PARTITION"
    };

    private final TableId table;
    private final Set<TableId> named;
    private final List<SchemaAction> actions = new ArrayList<>();
    private final Options options = new Options();
    private @Nullable TableId newName;

    /** A reader that adds to {@code named} the other tables it meets. */
    AlterReader(TableId table, Set<TableId> named) {
        this.table = table;
        this.named = named;
    }

    List<Ddl> read(Cursor in) {
        Cursor head = in.until(LAST_CLAUSES);
        Cursor conversion = head.copy();
        conversion.until("CONVERT TO");
        List<Cursor> clauses =
                new Cursor(head.rest(), in.session().withConversion(!conversion.done())).list();
        // First, so that the new name is known even if another clause is not understood.
        clauses.removeIf(this::renameTable);
        boolean ordering = false;
        for (Cursor clause : clauses) {
            ordering |= clause.at("ORDER", "BY");
            if (!ordering) {
                clause(clause);
            }
        }
        SchemaAction.ChangeCharset charset = options.charsetChange(in.session());
        if (charset != null) {

            actions.add(charset);
        }
        if (options.discardsRows()) {
            actions.add(new SchemaAction.ChangeStorage("ENGINE = BLACKHOLE", true));
        }
        if (in.at("EXCHANGE")) {
            return exchange(in);
        }
        if (!in.done()) {
            boolean changesRows = in.atAny("DROP", "TRUNCATE", "DISCARD", "IMPORT");
            actions.add(new SchemaAction.ChangeStorage(Partitions.checked(in), changesRows));
        }
        if (newName != null && !newName.equals(table)) {
            actions.add(new SchemaAction.RenameTable(newName, true));
        }
        return List.of(new Ddl.Alter(table, actions));
    }

    private boolean renameTable(Cursor clause) {
        Cursor in = clause.copy();
        if (!in.accept("RENAME") || in.atAny("COLUMN", "INDEX", "KEY")) {
            return false;
        }
        in.acceptAny("TO", "AS", "=");
        newName = in.table();
        named.add(newName);
        in.expectEnd();
        return true;
    }

    private List<Ddl> exchange(Cursor in) {
        in.expect("EXCHANGE", "PARTITION");
        String partition = in.name();
        in.expect("WITH", "TABLE");
        TableId other = in.table();
        named.add(other);
        String clause =
                "EXCHANGE PARTITION "
                        + MySqlText.name(partition)
                        + " WITH TABLE "
                        + MySqlText.name(other)
                        + " "
                        + Expressions.render(in);
        List<SchemaAction> exchange = List.of(new SchemaAction.ChangeStorage(clause.strip(), true));
        return List.of(new Ddl.Alter(table, exchange), new Ddl.Alter(other, exchange));
    }

    private void clause(Cursor in) {
        if (in.accept("ADD")) {
            add(in);
        } else if (in.atAny("MODIFY", "CHANGE")) {
            modify(in);
        } else if (in.accept("DROP")) {
            if (!in.at("CHECK")) {
                actions.add(drop(in));
                in.expectEnd();
            }
        } else if (in.accept("RENAME")) {
            boolean column = in.next().is("COLUMN");
            String from = in.name();
            in.expect("TO");
            actions.add(
                    column
                            ? new SchemaAction.RenameColumn(from, in.name())
                            : new SchemaAction.RenameIndex(from, in.name()));
            in.expectEnd();
        } else if (in.accept("ALTER")) {
            if (!in.atAny("INDEX", "CHECK", "CONSTRAINT")) {
                actions.add(alterColumn(in));
                in.expectEnd();
            }
        } else if (in.at("DISCARD", "TABLESPACE") || in.at("IMPORT", "TABLESPACE")) {
            actions.add(new SchemaAction.ChangeStorage(Expressions.render(in), true));
        } else if (in.acceptAny("FORCE", "SECONDARY_LOAD", "SECONDARY_UNLOAD")) {
            in.expectEnd();
        } else if (in.acceptAny("ENABLE", "DISABLE", "WITH", "WITHOUT")) {
            in.acceptAny("KEYS", "VALIDATION");
            in.expectEnd();
        } else {
            options.read(in);
        }
    }

    private void add(Cursor in) {
        in.accept("COLUMN");
        if (in.at("(")) {
            in.group().list().forEach(element -> element(element, table, null, actions));
            in.expectEnd();
        } else {
            Placement placement = KeyReader.isNext(in) ? null : placement(in);
            element(without(placement, in), table, placement, actions);
        }
    }

    /** Reads a column or a key, as {@code CREATE TABLE} lists them. */
    static void element(
            Cursor in, TableId table, @Nullable Placement placement, List<SchemaAction> actions) {
        if (KeyReader.isNext(in)) {
            actions.addAll(KeyReader.read(in, table));
        } else {
            int place = actions.size();
            Column column = ColumnReader.read(in.name(), in, table, actions);
            actions.add(place, new SchemaAction.AddColumn(column, placement));
        }
    }

    private void modify(Cursor in) {
        boolean renames = in.next().is("CHANGE");
        in.accept("COLUMN");
        String from = (renames ? in : in.copy()).name();
        Placement placement = placement(in);
        Cursor definition = without(placement, in);
        int place = actions.size();
        Column column = ColumnReader.read(definition.name(), definition, table, actions);
        actions.add(place, new SchemaAction.ModifyColumn(from, column, placement));
    }

    /** The {@code FIRST} or {@code AFTER} that follows a column's name and type. */
    private static @Nullable Placement placement(Cursor in) {
        List<Token> tokens = in.rest();
        int size = tokens.size();
        if (size >= 4 && tokens.get(size - 2).is("AFTER")) {
            return new Placement(tokens.get(size - 1).text());
        }
        return size >= 3 && tokens.get(size - 1).is("FIRST") ? new Placement(null) : null;
    }

    private static Cursor without(@Nullable Placement placement, Cursor in) {
        int size = in.rest().size() - (placement == null ? 0 : placement.after() == null ? 1 : 2);
        return new Cursor(in.rest().subList(0, size), in.session());
    }

    private static SchemaAction drop(Cursor in) {
        if (in.accept("PRIMARY", "KEY")) {
            return new SchemaAction.DropPrimaryKey();
        }
        if (in.accept("FOREIGN", "KEY")) {
            return new SchemaAction.DropForeignKey(in.name());
        }
        if (in.acceptAny("INDEX", "KEY")) {
            return dropIndex(in.name());
        }
        if (in.accept("CONSTRAINT")) {
            return new SchemaAction.DropConstraint(in.name());
        }
        in.accept("COLUMN");
        String name = in.name();
        in.acceptAny("RESTRICT", "CASCADE");
        return new SchemaAction.DropColumn(name);
    }

    static SchemaAction dropIndex(String name) {
        return name.equalsIgnoreCase(Keys.PRIMARY)
                ? new SchemaAction.DropPrimaryKey()
                : new SchemaAction.DropIndex(name);
    }

    private static SchemaAction alterColumn(Cursor in) {
        in.accept("COLUMN");
        String name = in.name();
        if (in.accept("DROP", "DEFAULT")) {
            return new SchemaAction.SetDefault(name, null);
        }
        in.expect("SET");
        if (in.atAny("VISIBLE", "INVISIBLE")) {
            return new SchemaAction.SetInvisible(name, in.next().is("INVISIBLE"));
        }
        in.expect("DEFAULT");
        // Here, unlike in a column's definition, a literal in parentheses is still a literal.
        List<Token> rest = in.rest();
        boolean literal =
                rest.size() == 3
                        && in.at("(")
                        && rest.get(1).kind() != Token.Kind.WORD
                        && rest.get(1).kind() != Token.Kind.NAME;
        return new SchemaAction.SetDefault(name, Defaults.read(literal ? in.group() : in));
    }
}
