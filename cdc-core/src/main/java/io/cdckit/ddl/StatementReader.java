package io.cdckit.ddl;

import io.cdckit.model.SchemaAction;
import io.cdckit.model.TableId;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells statements apart by their first words, finds the tables they name, and cuts them into the
 * definitions and clauses that the other readers take.
 */
final class StatementReader {
    private static final int HEAD = 3;
    private static final String[] INDEX_KINDS = {"UNIQUE", "FULLTEXT", "SPATIAL"};

    private final Cursor in;
    private final DdlSession session;
    private final Set<TableId> named = new LinkedHashSet<>();
    private boolean ifNotExists;

    private StatementReader(Cursor in) {
        this.in = in;
        this.session = in.session();
    }

    /**
     * A statement on tables or databases.
     *
     * @param text the statement without the secrets that table options can hold
     */
    record Parsed(String text, List<Ddl> parts) {}

    /** Reads a statement. Of one on anything else, only the first words are looked at. */
    static Parsed read(String sql, DdlSession session) {
        Lexer lexer = new Lexer(sql, session);
        if (!concernsTables(lexer.first(HEAD))) {
            return new Parsed("", List.of());
        }
        StatementReader reader = new StatementReader(lexer.all());
        String text = withoutSecrets(sql, reader.in.rest());
        try {
            return new Parsed(text, reader.statement());
        } catch (RuntimeException e) {
            Set<TableId> tables =
                    reader.named.isEmpty() ? namesInDoubleQuotes(sql, session) : reader.named;
            return new Parsed(
                    text,
                    tables.stream()
                            .<Ddl>map(
                                    table -> new Ddl.Unknown(table, reader.ifNotExists, reason(e)))
                            .toList());
        }
    }

    /** The tables that a statement names if it ran under {@code ANSI_QUOTES} after all. */
    private static Set<TableId> namesInDoubleQuotes(String sql, DdlSession session) {
        StatementReader reader =
                new StatementReader(new Lexer(sql, session.withSqlMode("ANSI_QUOTES")).all());
        try {
            reader.statement();
        } catch (RuntimeException e) {
            // The tables that it named up to there are still wanted.
        }
        return reader.named;
    }

    /** Our own messages hold no literals. Those of the parser and of number parsing might. */
    static String reason(RuntimeException e) {
        return e.getClass() == IllegalArgumentException.class
                ? String.valueOf(e.getMessage())
                : "The statement could not be read (" + e.getClass().getSimpleName() + ").";
    }

    private static boolean concernsTables(Cursor head) {
        if (head.at("TRUNCATE")) {
            return true;
        }
        if (!head.acceptAny("CREATE", "ALTER", "DROP", "RENAME")) {
            return false;
        }
        if (!head.acceptAny(INDEX_KINDS)) {
            head.acceptAny("IGNORE", "ONLINE");
        }
        return head.atAny("TABLE", "TABLES", "INDEX", "DATABASE", "SCHEMA");
    }

    private static String withoutSecrets(String sql, List<Token> tokens) {
        StringBuilder text = new StringBuilder();
        int copied = 0;
        for (int i = 2; i < tokens.size(); i++) {
            Token option = tokens.get(tokens.get(i - 1).is("=") ? i - 2 : i - 1);
            if (tokens.get(i).kind() == Token.Kind.STRING
                    && (option.is("CONNECTION") || option.is("PASSWORD"))) {
                text.append(sql, copied, tokens.get(i).start()).append("'<secret>'");
                copied = tokens.get(i).end();
            }
        }
        return copied == 0 ? sql : text.append(sql, copied, sql.length()).toString();
    }

    private List<Ddl> statement() {
        Token verb = in.next();
        if (verb.is("TRUNCATE")) {
            in.accept("TABLE");
            TableId table = table(in);
            in.expectEnd();
            return List.of(new Ddl.Alter(table, List.of(new SchemaAction.TruncateTable())));
        }
        if (in.acceptAny("DATABASE", "SCHEMA")) {
            return database(verb);
        }
        in.acceptAny("IGNORE", "ONLINE");
        if (!in.acceptAny("TABLE", "TABLES")) {
            return List.of(index(verb.is("CREATE")));
        }
        return switch (verb.text().toUpperCase(Locale.ROOT)) {
            case "CREATE" -> List.of(create());
            case "ALTER" -> new AlterReader(table(in), named).read(in);
            case "DROP" -> drop();
            default -> List.of(rename());
        };
    }

    private TableId table(Cursor from) {
        TableId table = from.table();
        named.add(table);
        return table;
    }

    private Ddl create() {
        ifNotExists = in.accept("IF", "NOT", "EXISTS");
        TableId table = table(in);
        Cursor elements = in.at("(") ? in.group() : in;
        if (elements.accept("LIKE")) {
            TableId template = elements.table();
            in.expectEnd();
            return new Ddl.Create(table, ifNotExists, template, List.of());
        }
        Cursor head = in.until("SELECT", "AS", "IGNORE", "REPLACE", "WITH", "TABLE", "VALUES");
        if (!in.done() || elements == in || elements.atAny("SELECT", "WITH", "(")) {
            throw new IllegalArgumentException(
                    "The table's columns come from a query. With binlog_format=ROW, MySQL logs them in full.");
        }
        List<SchemaAction> actions = new ArrayList<>();
        elements.list().forEach(element -> AlterReader.element(element, table, null, actions));
        Options options = new Options();
        options.read(head.until("PARTITION BY"));
        SchemaAction charset = options.charsetChange(session);
        if (charset != null) {
            actions.add(charset);
        }
        if (!head.done()) {
            actions.add(new SchemaAction.ChangeStorage(Partitions.checked(head), false));
        }
        actions.removeIf(
                action ->
                        action instanceof SchemaAction.AddForeignKey
                                && !options.keepsForeignKeys());
        return new Ddl.Create(table, ifNotExists, null, actions);
    }

    private List<Ddl> drop() {
        in.accept("IF", "EXISTS");
        List<Cursor> items = in.list();
        items.forEach(this::table);
        for (Cursor item : items) {
            item.acceptAny("RESTRICT", "CASCADE");
            item.expectEnd();
        }
        return named.stream().<Ddl>map(Ddl.Drop::new).toList();
    }

    private Ddl rename() {
        List<Ddl.Step> steps = new ArrayList<>();
        List<Cursor> items = in.list();
        for (Cursor item : items) {
            TableId from = table(item);
            item.until("TO");
            item.expect("TO");
            steps.add(new Ddl.Step(from, table(item)));
        }
        items.forEach(Cursor::expectEnd);
        return new Ddl.Rename(steps);
    }

    private Ddl index(boolean create) {
        String kind = in.atAny(INDEX_KINDS) ? in.name() : "";
        in.expect("INDEX");
        String name = in.name();
        in.until("ON");
        in.expect("ON");
        TableId table = table(in);
        return new Ddl.Alter(
                table,
                create
                        ? KeyReader.readIndex(kind, name, in, table)
                        : List.of(AlterReader.dropIndex(name)));
    }

    private List<Ddl> database(Token verb) {
        boolean conditional = in.accept("IF", "NOT", "EXISTS") || in.accept("IF", "EXISTS");
        boolean unnamed =
                verb.is("ALTER")
                        && (in.atAny("DEFAULT", "CHARACTER", "CHAR", "COLLATE", "READ")
                                || (in.atAny("CHARSET", "ENCRYPTION")
                                        && in.rest().size() > 1
                                        && !startsOption(in.rest().get(1))));
        String name = unnamed ? session.database() : session.stored(in.name());
        if (name == null) {
            return List.of();
        }
        if (verb.is("DROP")) {
            return List.of(new Ddl.DropDatabase(name));
        }
        Options options = new Options();
        try {
            options.read(in);
        } catch (IllegalArgumentException e) {
            return List.of(new Ddl.AlterDatabase(name, null));
        }
        SchemaAction.ChangeCharset change = options.charsetChange(session);
        String collation = collationOrServers(change);
        if (verb.is("CREATE")) {
            return List.of(new Ddl.CreateDatabase(name, conditional, collation));
        }
        return change == null ? List.of() : List.of(new Ddl.AlterDatabase(name, collation));
    }

    private static boolean startsOption(Token token) {
        return token.is("DEFAULT")
                || token.is("CHARACTER")
                || token.is("CHARSET")
                || token.is("COLLATE");
    }

    private @Nullable String collationOrServers(SchemaAction.@Nullable ChangeCharset change) {
        return change == null || change.collation() == null
                ? session.serverCollation()
                : change.collation();
    }
}
