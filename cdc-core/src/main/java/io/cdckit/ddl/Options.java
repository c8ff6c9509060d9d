package io.cdckit.ddl;

import io.cdckit.model.SchemaAction;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The options of a table or database, of which only the character set and the engine matter. */
final class Options {
    private static final Set<String> OTHERS =
            Set.of(
                    "ALGORITHM",
                    "AUTOEXTEND_SIZE",
                    "AUTO_INCREMENT",
                    "AVG_ROW_LENGTH",
                    "CHECKSUM",
                    "COMMENT",
                    "COMPRESSION",
                    "CONNECTION",
                    "DELAY_KEY_WRITE",
                    "DIRECTORY",
                    "ENCRYPTION",
                    "ENGINE_ATTRIBUTE",
                    "INSERT_METHOD",
                    "KEY_BLOCK_SIZE",
                    "LOCK",
                    "MAX_ROWS",
                    "MIN_ROWS",
                    "ONLY",
                    "PACK_KEYS",
                    "PASSWORD",
                    "ROW_FORMAT",
                    "SECONDARY_ENGINE",
                    "SECONDARY_ENGINE_ATTRIBUTE",
                    "STATS_AUTO_RECALC",
                    "STATS_PERSISTENT",
                    "STATS_SAMPLE_PAGES",
                    "STORAGE",
                    "TABLESPACE",
                    "TABLE_CHECKSUM",
                    "UNION");

    private @Nullable String charset;
    private @Nullable String collation;
    private boolean namesCharset;
    private boolean convert;
    private String engine = "INNODB";

    /** Reads options to the end. One that is not known is an error, as it might mean anything. */
    void read(Cursor in) {
        while (!in.done()) {
            if (in.acceptAny(",", "DEFAULT", "DATA", "INDEX", "READ")
                    || in.accept("START", "TRANSACTION")) {
                continue;
            }
            if (in.accept("CONVERT", "TO")) {
                convert = true;
            } else if (in.acceptCharset()) {
                charset = charsetName(in);
            } else if (in.accept("COLLATE")) {
                collation = charsetName(in);
            } else if (in.accept("ENGINE")) {
                in.accept("=");
                engine = in.nameOrString().toUpperCase(Locale.ROOT);
            } else if (in.at(Token.Kind.WORD)
                    && OTHERS.contains(in.rest().get(0).text().toUpperCase(Locale.ROOT))) {
                in.next();
                in.accept("=");
                in.skip();
            } else {
                throw in.expected("a known clause or option");
            }
        }
    }

    /** Reads an index's options to the end. None of them is part of a definition. */
    static void skipThoseOfIndex(Cursor in) {
        while (!in.done()) {
            if (in.acceptAny(
                            "USING",
                            "TYPE",
                            "COMMENT",
                            "KEY_BLOCK_SIZE",
                            "ENGINE_ATTRIBUTE",
                            "SECONDARY_ENGINE_ATTRIBUTE",
                            "ALGORITHM",
                            "LOCK")
                    || in.accept("WITH", "PARSER")) {
                in.accept("=");
                in.next();
            } else if (!in.acceptAny("VISIBLE", "INVISIBLE")) {
                throw in.expected("an index option");
            }
        }
    }

    private @Nullable String charsetName(Cursor in) {
        namesCharset = true;
        in.accept("=");
        return in.accept("DEFAULT") ? null : Charsets.canonical(in.nameOrString());
    }

    /** The change of character set, which names none if it goes back to the database's. */
    SchemaAction.@Nullable ChangeCharset charsetChange(DdlSession session) {
        String full = Charsets.collation(charset, collation, session);
        return namesCharset
                ? new SchemaAction.ChangeCharset(Charsets.of(full), full, convert)
                : null;
    }

    /** Other engines accept foreign keys and forget them. */
    boolean keepsForeignKeys() {
        return engine.equals("INNODB") || engine.startsWith("NDB");
    }

    boolean discardsRows() {
        return engine.equals("BLACKHOLE");
    }
}
