package io.cdckit.ddl;

import static com.google.common.base.Preconditions.checkArgument;
import static io.cdckit.model.ColumnType.UNSPECIFIED;

import io.cdckit.internal.MySqlSyntax;
import io.cdckit.model.ColumnType;
import io.cdckit.model.MySqlType;
import io.cdckit.model.ValueKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Brings declared types to the one form that MySQL reports them in. */
final class Types {
    private static final List<MySqlType> TEXTS =
            List.of(MySqlType.TINYTEXT, MySqlType.TEXT, MySqlType.MEDIUMTEXT, MySqlType.LONGTEXT);
    private static final List<MySqlType> BLOBS =
            List.of(MySqlType.TINYBLOB, MySqlType.BLOB, MySqlType.MEDIUMBLOB, MySqlType.LONGBLOB);
    private static final long[] CAPACITIES = {0xffL, 0xffffL, 0xffffffL, 0xffffffffL};
    private static final int MAX_VARCHAR_BYTES = 65_535;
    private static final int MAX_FLOAT_BITS = 24;

    private Types() {}

    /**
     * The type that an upper-case name and its parameters declare. A {@code TEXT(n)} keeps its
     * length until {@link #inCharset} can size it.
     */
    static ColumnType declared(
            String spelling,
            long size,
            int scale,
            boolean unsigned,
            boolean zerofill,
            DdlSession session) {
        MySqlType name = MySqlSyntax.type(spelling);
        if (name == null) {
            throw new IllegalArgumentException("There is no column type " + spelling + ".");
        }
        if (spelling.equals("REAL") && session.has(DdlSession.Mode.REAL_AS_FLOAT)) {
            name = MySqlType.FLOAT;
        }
        int length = spelling.startsWith("BOOL") ? 1 : (int) Math.min(size, Integer.MAX_VALUE);
        boolean positive = unsigned || zerofill || spelling.equals("SERIAL");
        ColumnType type =
                switch (name) {
                    case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT ->
                            ColumnType.of(
                                    name, width(name, length, positive, zerofill), UNSPECIFIED);
                    case DECIMAL ->
                            ColumnType.of(name, length <= 0 ? 10 : length, Math.max(scale, 0));
                    case FLOAT, DOUBLE ->
                            scale != UNSPECIFIED
                                    ? ColumnType.of(name, length, scale)
                                    : ColumnType.of(
                                            length > MAX_FLOAT_BITS ? MySqlType.DOUBLE : name);
                    case BIT, CHAR, BINARY ->
                            ColumnType.of(name, length == UNSPECIFIED ? 1 : length, UNSPECIFIED);
                    case VECTOR ->
                            ColumnType.of(name, length == UNSPECIFIED ? 2048 : length, UNSPECIFIED);
                    case TIME, DATETIME, TIMESTAMP ->
                            ColumnType.of(name, UNSPECIFIED, Math.max(length, 0));
                    case VARCHAR, TEXT -> ColumnType.of(name, length, UNSPECIFIED);
                    case VARBINARY ->
                            length > MAX_VARCHAR_BYTES
                                    ? ColumnType.of(sized(BLOBS, length))
                                    : ColumnType.of(name, length, UNSPECIFIED);
                    case BLOB -> ColumnType.of(length == UNSPECIFIED ? name : sized(BLOBS, length));
                    default -> ColumnType.of(name);
                };
        checkArgument(
                length != UNSPECIFIED || (name != MySqlType.VARCHAR && name != MySqlType.VARBINARY),
                "%s needs a length.",
                name);
        boolean signs = name != MySqlType.YEAR;
        boolean national = spelling.startsWith("N") && name != MySqlType.DECIMAL;
        return new ColumnType(
                type.name(),
                type.length(),
                type.scale(),
                positive && signs,
                List.of(),
                national ? "utf8mb3" : null,
                null,
                null,
                zerofill && signs);
    }

    /** MySQL reports a display width only with {@code ZEROFILL} and for {@code TINYINT(1)}. */
    private static int width(MySqlType name, int length, boolean unsigned, boolean zerofill) {
        if (!zerofill) {
            return name == MySqlType.TINYINT && length == 1 && !unsigned ? 1 : UNSPECIFIED;
        }
        return length > 0
                ? length
                : switch (name) {
                    case TINYINT -> 3;
                    case SMALLINT -> 5;
                    case MEDIUMINT -> 8;
                    case INT -> 10;
                    default -> 20;
                };
    }

    /** A text type under a collation, which may make it a binary type or a longer one. */
    static ColumnType inCharset(ColumnType type, @Nullable String collation) {
        String charset = Charsets.of(collation);
        if (type.kind() != ValueKind.TEXT || charset == null) {
            return type;
        }
        MySqlType name = type.name();
        int length = type.length();
        long bytes = (long) length * Charsets.maxBytes(charset);
        if ((name == MySqlType.TEXT && length != UNSPECIFIED)
                || (name == MySqlType.VARCHAR && bytes > MAX_VARCHAR_BYTES)) {
            name = sized(TEXTS, bytes);
            length = UNSPECIFIED;
        }
        if (charset.equals(Charsets.BINARY) && name != MySqlType.ENUM && name != MySqlType.SET) {
            MySqlType binary =
                    name == MySqlType.CHAR
                            ? MySqlType.BINARY
                            : name == MySqlType.VARCHAR
                                    ? MySqlType.VARBINARY
                                    : BLOBS.get(TEXTS.indexOf(name));
            return ColumnType.of(binary, length, UNSPECIFIED);
        }
        List<String> labels =
                charset.equals(Charsets.BINARY)
                        ? type.labels()
                        : type.labels().stream().map(Defaults.SPACE::trimTrailingFrom).toList();
        return ColumnType.of(name, length, UNSPECIFIED)
                .withLabels(labels)
                .withCharset(charset, collation);
    }

    /**
     * An existing column's type after {@code CONVERT TO}, which keeps room for as many characters.
     */
    static ColumnType converted(ColumnType type, @Nullable String collation) {
        int size = TEXTS.indexOf(type.name());
        String from = type.charset();
        String to = Charsets.of(collation);
        checkArgument(
                from == null
                        || to == null
                        || type.labels().stream()
                                .allMatch(label -> Charsets.haveSameBytes(label, from, to)),
                "CONVERT TO does not convert the labels of an ENUM or SET, so MySQL now reads their %s bytes as %s. Declare the column again with MODIFY.",
                from,
                to);
        if (size < 0 || from == null || to == null) {
            return inCharset(type.withCharset(null, null), collation);
        }
        return inCharset(ColumnType.of(sized(TEXTS, room(type, to))), collation);
    }

    /**
     * The type of a column that is declared anew beside {@code CONVERT TO}. MySQL sizes a {@code
     * TEXT} with no length by the old column, whatever the statement says.
     */
    static ColumnType redeclared(ColumnType old, ColumnType type, String charset) {
        if (!isLarge(type)
                || type.name() == MySqlType.LONGTEXT
                || type.name() == MySqlType.LONGBLOB) {
            return type;
        }
        // It does the same to a BLOB, and whether that had a length is no longer known here.
        checkArgument(
                type.kind() == ValueKind.TEXT
                        || type.name() == sized(BLOBS, room(old, Charsets.BINARY)),
                "Beside CONVERT TO, MySQL may choose a BLOB's size itself. Declare the column again with MODIFY.");
        return type.kind() == ValueKind.TEXT
                        && type.length() == UNSPECIFIED
                        && type.charset() == null
                ? ColumnType.of(sized(TEXTS, room(old, charset)))
                        .withCharset(null, type.collation())
                : type;
    }

    /** The bytes that MySQL thinks a column's values need in another character set. */
    private static long room(ColumnType type, String charset) {
        long units =
                switch (type.name()) {
                    case TINYTEXT, TEXT, MEDIUMTEXT, LONGTEXT ->
                            CAPACITIES[TEXTS.indexOf(type.name())];
                    case TINYBLOB, BLOB, MEDIUMBLOB, LONGBLOB ->
                            CAPACITIES[BLOBS.indexOf(type.name())];
                    case CHAR, VARCHAR, BINARY, VARBINARY -> type.length();
                    case ENUM -> type.labels().stream().mapToInt(String::length).max().orElse(0);
                    case SET -> String.join(",", type.labels()).length();
                    default ->
                            type.kind() == ValueKind.JSON || type.kind() == ValueKind.GEOMETRY
                                    ? CAPACITIES[CAPACITIES.length - 1]
                                    : 0;
                };
        String from = type.charset();
        return units / (from == null ? 1 : Charsets.maxBytes(from)) * Charsets.maxBytes(charset);
    }

    private static MySqlType sized(List<MySqlType> family, long bytes) {
        int size = 0;
        while (size < CAPACITIES.length - 1 && bytes > CAPACITIES[size]) {
            size++;
        }
        return family.get(size);
    }

    /** Whether an index on the first {@code prefix} units covers less than a whole value. */
    static boolean isPrefix(ColumnType type, int prefix) {
        return switch (type.name()) {
            case CHAR, VARCHAR, BINARY, VARBINARY -> prefix < type.length();
            default -> isLarge(type);
        };
    }

    /** Whether this is one of the {@code TEXT} or {@code BLOB} types. */
    static boolean isLarge(ColumnType type) {
        return TEXTS.contains(type.name()) || BLOBS.contains(type.name());
    }
}
