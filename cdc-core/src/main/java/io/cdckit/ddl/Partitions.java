package io.cdckit.ddl;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps a table's {@code PARTITION BY} clause up to date as partitions come and go. */
final class Partitions {
    private static final DdlSession SESSION = DdlSession.of(null);

    private final String method;
    private final String subpartitioning;
    private final List<String> definitions = new ArrayList<>();
    private long count = 1;

    private Partitions(String clause) {
        Cursor in = new Lexer(clause, SESSION).all();
        Cursor head = in.until("( PARTITION");
        method = Expressions.render(head.until("PARTITIONS", "SUBPARTITION BY"));
        if (head.accept("PARTITIONS")) {
            count = head.number();
        }
        subpartitioning = head.done() ? "" : " " + Expressions.render(head);
        if (!in.done()) {
            definitions.addAll(definitions(in));
            count = definitions.size();
        }
    }

    /** The rest of a statement, which is a partition clause, as SQL. */
    static String checked(Cursor in) {
        Cursor scan = in.copy();
        scan.until("( SELECT");
        checkArgument(scan.done(), "The table's columns come from a query.");
        return Expressions.render(in.until("START TRANSACTION"));
    }

    /** The clause after a change; null if the table has no partitions, or they cannot be told. */
    static @Nullable String after(@Nullable String clause, String change) {
        Cursor in = new Lexer(change, SESSION).all();
        if (in.at("PARTITION", "BY")) {
            return change;
        }
        if (clause == null || in.at("REMOVE")) {
            return null;
        }
        if (!in.atAny("ADD", "DROP", "COALESCE", "REORGANIZE")) {
            return clause;
        }
        Token verb = in.next();
        in.expect("PARTITION");
        in.acceptAny("NO_WRITE_TO_BINLOG", "LOCAL");
        Partitions partitions = new Partitions(clause);
        return partitions.apply(verb, in) ? partitions.sql() : null;
    }

    private boolean apply(Token verb, Cursor in) {
        if (verb.is("COALESCE")) {
            count -= in.number();
            definitions
                    .subList((int) Math.min(count, definitions.size()), definitions.size())
                    .clear();
            return true;
        }
        if (verb.is("ADD") && in.accept("PARTITIONS")) {
            count += in.number();
            if (!definitions.isEmpty()) {
                nameAll();
            }
            return true;
        }
        nameAll();
        int place = definitions.size();
        for (Cursor item : verb.is("ADD") ? List.<Cursor>of() : in.until("INTO").list()) {
            int index = indexOf(item.name());
            if (index < 0) {
                return false;
            }
            definitions.remove(index);
            place = Math.min(place, index);
        }
        in.accept("INTO");
        if (!in.done()) {
            definitions.addAll(place, definitions(in));
        }
        count = definitions.size();
        return true;
    }

    /** Spells out the partitions that MySQL named by their number. */
    private void nameAll() {
        while (definitions.size() < count) {
            definitions.add("PARTITION p" + definitions.size());
        }
    }

    private int indexOf(String name) {
        for (int i = 0; i < definitions.size(); i++) {
            if (new Lexer(definitions.get(i), SESSION)
                    .first(2)
                    .rest()
                    .get(1)
                    .text()
                    .equalsIgnoreCase(name)) {
                return i;
            }
        }
        return -1;
    }

    private static List<String> definitions(Cursor in) {
        return in.group().list().stream().map(Expressions::render).toList();
    }

    private String sql() {
        return definitions.isEmpty()
                ? method + " PARTITIONS " + count + subpartitioning
                : method + subpartitioning + " (" + String.join(", ", definitions) + ")";
    }
}
