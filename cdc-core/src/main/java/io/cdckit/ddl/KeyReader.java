package io.cdckit.ddl;

import io.cdckit.model.ForeignKey;
import io.cdckit.model.Index;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.TableId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import net.sf.jsqlparser.statement.ReferentialAction;
import net.sf.jsqlparser.statement.create.table.ForeignKeyIndex;
import net.sf.jsqlparser.statement.create.table.Index.ColumnParams;
import net.sf.jsqlparser.statement.create.table.NamedConstraint;
import org.jspecify.annotations.Nullable;

/** Reads the definition of a primary key, an index or a foreign key. */
final class KeyReader {
    private static final String[] KEYWORDS = {
        "PRIMARY", "UNIQUE", "FOREIGN", "FULLTEXT", "SPATIAL", "KEY", "INDEX", "CHECK"
    };

    private final Masked masked = new Masked();
    private final TableId table;

    private KeyReader(TableId table) {
        this.table = table;
    }

    /** Whether a key or a check comes next, rather than a column. */
    static boolean isNext(Cursor in) {
        return in.at("CONSTRAINT") || in.atAny(KEYWORDS);
    }

    /** Reads a table element. A check constraint gives nothing. */
    static List<SchemaAction> read(Cursor in, TableId table) {
        KeyReader reader = new KeyReader(table);
        if (in.accept("CONSTRAINT") && !in.atAny(KEYWORDS)) {
            reader.masked.word("CONSTRAINT").name(in.name());
        }
        if (in.accept("CHECK")) {
            in.group();
            in.accept("NOT");
            in.accept("ENFORCED");
            in.expectEnd();
            return List.of();
        }
        reader.maskHead(in.until("("));
        reader.maskParts(in.group());
        if (in.at("REFERENCES")) {
            reader.maskReference(in);
        } else {
            Options.skipThoseOfIndex(in);
        }
        return reader.actions();
    }

    /** Reads what follows the table's name in {@code CREATE INDEX}. */
    static List<SchemaAction> readIndex(String kind, String name, Cursor in, TableId table) {
        KeyReader reader = new KeyReader(table);
        reader.masked.word(kind).word("KEY").name(name);
        reader.maskParts(in.group());
        Options.skipThoseOfIndex(in);
        return reader.actions();
    }

    /** Reads the {@code REFERENCES} of a column definition. */
    static List<SchemaAction> readInline(String column, Cursor in, TableId table) {
        KeyReader reader = new KeyReader(table);
        reader.masked.word("FOREIGN KEY (").name(column).word(")");
        reader.maskReference(in);
        return reader.actions();
    }

    private void maskHead(Cursor in) {
        boolean primary = in.at("PRIMARY");
        while (!in.done()) {
            if (in.atAny(KEYWORDS)) {
                masked.word(in.name());
            } else if (in.at("USING") || (in.at("TYPE") && in.rest().size() == 2)) {
                in.next();
                in.name();
            } else if (primary) {
                in.name();
            } else {
                masked.name(in.name());
            }
        }
    }

    private void maskParts(Cursor in) {
        String separator = "(";
        for (Cursor part : in.list()) {
            masked.word(separator);
            separator = ",";
            if (part.at("(")) {
                masked.word("(").literal(Expressions.render(part.group())).word(")");
            } else {
                masked.name(part.name());
            }
            while (!part.done()) {
                masked.word(part.at("(") ? "(" + part.group().number() + ")" : part.name());
            }
        }
        masked.word(")");
    }

    private void maskReference(Cursor in) {
        in.expect("REFERENCES");
        // An unqualified parent is in the child's database, whatever the session's is.
        Cursor parent = new Cursor(in.rest(), in.session().withDatabase(table.database()));
        masked.word("REFERENCES").name(parent.table());
        if (parent.at("(")) {
            maskParts(parent.group());
        }
        while (!parent.done()) {
            masked.word(parent.name());
        }
    }

    private List<SchemaAction> actions() {
        var parsed = masked.parse().getIndexes();
        if (parsed == null || parsed.size() != 1) {
            throw masked.notUnderstood();
        }
        var key = parsed.get(0);
        List<Index.Part> parts = key.getColumns().stream().map(this::part).toList();
        String name = masked.takeNullable(key.getName(), String.class);
        String indexName =
                key instanceof NamedConstraint constraint
                        ? masked.takeNullable(constraint.getIndexName(), String.class)
                        : null;
        List<SchemaAction> actions = new ArrayList<>();
        if (key instanceof ForeignKeyIndex foreign) {
            actions.add(
                    new SchemaAction.AddIndex(
                            new Index(
                                    name != null ? name : indexName,
                                    Index.Kind.PLAIN,
                                    parts,
                                    true)));
            actions.add(new SchemaAction.AddForeignKey(foreignKey(name, parts, foreign)));
        } else if (key.getKind()
                == net.sf.jsqlparser.statement.create.table.Index.Kind.PRIMARY_KEY) {
            actions.add(Keys.addPrimaryKey(parts));
        } else {
            Index.Kind kind =
                    switch (key.getKind()) {
                        case INDEX -> Index.Kind.PLAIN;
                        case UNIQUE -> Index.Kind.UNIQUE;
                        case FULLTEXT -> Index.Kind.FULLTEXT;
                        case SPATIAL -> Index.Kind.SPATIAL;
                        default -> throw masked.notUnderstood();
                    };
            actions.add(
                    new SchemaAction.AddIndex(
                            new Index(indexName != null ? indexName : name, kind, parts)));
        }
        masked.checkAllTaken();
        return actions;
    }

    private Index.Part part(ColumnParams part) {
        int prefix = 0;
        boolean descending = false;
        for (String parameter : Objects.requireNonNullElse(part.getParams(), List.<String>of())) {
            if (parameter.startsWith("(")) {
                prefix = Integer.parseInt(parameter.substring(1, parameter.length() - 1));
            } else if (parameter.equals("DESC") || parameter.equals("ASC")) {
                descending = parameter.equals("DESC");
            } else {
                throw masked.notUnderstood();
            }
        }
        return part.isExpression()
                ? new Index.Part(
                        null,
                        0,
                        masked.take(part.getExpression().toString(), String.class),
                        descending)
                : new Index.Part(
                        masked.take(part.getColumnName(), String.class), prefix, null, descending);
    }

    private ForeignKey foreignKey(
            @Nullable String name, List<Index.Part> parts, ForeignKeyIndex key) {
        List<String> referenced =
                Objects.requireNonNullElse(key.getReferencedColumnNames(), List.of());
        return new ForeignKey(
                name,
                Keys.columns(parts),
                masked.take(key.getTable().getName(), TableId.class),
                referenced.stream().map(column -> masked.take(column, String.class)).toList(),
                rule(key.getReferentialAction(ReferentialAction.Type.DELETE)),
                rule(key.getReferentialAction(ReferentialAction.Type.UPDATE)));
    }

    /** InnoDB treats {@code NO ACTION} and {@code SET DEFAULT} as {@code RESTRICT}. */
    private static ForeignKey.Rule rule(@Nullable ReferentialAction action) {
        return switch (action == null ? ReferentialAction.Action.RESTRICT : action.getAction()) {
            case CASCADE -> ForeignKey.Rule.CASCADE;
            case SET_NULL -> ForeignKey.Rule.SET_NULL;
            default -> ForeignKey.Rule.RESTRICT;
        };
    }
}
