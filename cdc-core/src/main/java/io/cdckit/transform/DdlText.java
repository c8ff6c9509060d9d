package io.cdckit.transform;

import static io.cdckit.ddl.MySqlText.name;

import io.cdckit.ddl.MySqlText;
import io.cdckit.model.Column;
import io.cdckit.model.ColumnType;
import io.cdckit.model.Index;
import io.cdckit.model.MySqlType;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.SchemaAction.Placement;
import io.cdckit.model.TableId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The statement for rewritten actions. The source's own has old names, and may hold secrets. */
final class DdlText {
    private DdlText() {}

    static String of(TableId table, List<SchemaAction> actions) {
        for (SchemaAction action : actions) {
            if (action instanceof SchemaAction.CreateTable create) {
                return MySqlText.createTable(create.definition());
            } else if (action instanceof SchemaAction.ReplaceTable replace) {
                return "/* replaces the table */ " + MySqlText.createTable(replace.definition());
            } else if (action instanceof SchemaAction.DropTable) {
                return "DROP TABLE " + name(table);
            } else if (action instanceof SchemaAction.TruncateTable) {
                return "TRUNCATE TABLE " + name(table);
            }
        }
        String clauses =
                actions.stream()
                        .map(DdlText::clause)
                        .filter(Objects::nonNull)
                        .collect(Collectors.joining(", "));
        return ("ALTER TABLE " + name(table) + " " + clauses).strip();
    }

    private static @Nullable String clause(SchemaAction action) {
        if (action instanceof SchemaAction.RenameTable rename) {
            return "RENAME TO " + name(rename.to());
        } else if (action instanceof SchemaAction.AddColumn add) {
            return "ADD COLUMN " + MySqlText.column(add.column()) + place(add.placement());
        } else if (action instanceof SchemaAction.DropColumn drop) {
            return "DROP COLUMN " + name(drop.name());
        } else if (action instanceof SchemaAction.RenameColumn rename) {
            return "RENAME COLUMN " + name(rename.from()) + " TO " + name(rename.to());
        } else if (action instanceof SchemaAction.ModifyColumn modify) {
            return "CHANGE COLUMN %s %s%s"
                    .formatted(
                            name(modify.from()),
                            MySqlText.column(modify.column()),
                            place(modify.placement()));
        } else if (action instanceof SchemaAction.SetDefault set) {
            Column any =
                    Column.of("", ColumnType.of(MySqlType.TEXT), true).withDefault(set.value());
            return "ALTER COLUMN "
                    + name(set.column())
                    + (set.value() == null
                            ? " DROP DEFAULT"
                            : " SET DEFAULT " + MySqlText.defaultValue(any));
        } else if (action instanceof SchemaAction.SetInvisible set) {
            return "ALTER COLUMN "
                    + name(set.column())
                    + (set.invisible() ? " SET INVISIBLE" : " SET VISIBLE");
        } else if (action instanceof SchemaAction.ChangeCharset change) {
            return (change.convert() ? "CONVERT TO" : "DEFAULT")
                    + MySqlText.charset(change.charset(), change.collation());
        } else if (action instanceof SchemaAction.ChangeStorage storage) {
            return storage.clause();
        }
        return keyClause(action);
    }

    private static @Nullable String keyClause(SchemaAction action) {
        if (action instanceof SchemaAction.DropPrimaryKey) {
            return "DROP PRIMARY KEY";
        } else if (action instanceof SchemaAction.AddPrimaryKey key) {
            List<Index.Part> parts = new ArrayList<>();
            for (int i = 0; i < key.columns().size(); i++) {
                int prefix = key.prefixes().isEmpty() ? 0 : key.prefixes().get(i);
                parts.add(new Index.Part(key.columns().get(i), prefix, null));
            }
            return "ADD PRIMARY " + MySqlText.index(new Index(null, Index.Kind.PLAIN, parts));
        } else if (action instanceof SchemaAction.AddIndex add) {
            return "ADD " + MySqlText.index(add.index());
        } else if (action instanceof SchemaAction.DropIndex drop) {
            return "DROP INDEX " + name(drop.name());
        } else if (action instanceof SchemaAction.RenameIndex rename) {
            return "RENAME INDEX " + name(rename.from()) + " TO " + name(rename.to());
        } else if (action instanceof SchemaAction.AddForeignKey add) {
            return "ADD " + MySqlText.foreignKey(add.key());
        } else if (action instanceof SchemaAction.DropForeignKey drop) {
            return "DROP FOREIGN KEY " + name(drop.name());
        } else if (action instanceof SchemaAction.DropConstraint drop) {
            return "DROP CONSTRAINT " + name(drop.name());
        }
        return null;
    }

    private static String place(@Nullable Placement placement) {
        if (placement == null) {
            return "";
        }
        return placement.after() == null ? " FIRST" : " AFTER " + name(placement.after());
    }
}
