package io.cdckit.source.internal.log;

import io.cdckit.internal.MySqlCharsets;
import io.cdckit.model.Column;
import io.cdckit.model.ColumnType;
import io.cdckit.model.MySqlType;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.model.ValueKind;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** All that a table map says of its columns. */
final class TableLayout {
    private static final int MOST_COLUMNS = 4096;
    private static final int SIGNEDNESS = 1;
    private static final int DEFAULT_CHARSET = 2;
    private static final int COLUMN_CHARSETS = 3;
    private static final int NAMES = 4;
    private static final int SET_LABELS = 5;
    private static final int ENUM_LABELS = 6;
    private static final int KEY = 8;
    private static final int KEY_WITH_PREFIXES = 9;
    private static final int DEFAULT_LABEL_CHARSET = 10;
    private static final int LABEL_CHARSETS = 11;
    private static final String HIDDEN_PREFIX = "!hidden!";
    private static final Set<MySqlType> SIGNED_OR_NOT =
            EnumSet.of(
                    MySqlType.TINYINT,
                    MySqlType.SMALLINT,
                    MySqlType.MEDIUMINT,
                    MySqlType.INT,
                    MySqlType.BIGINT,
                    MySqlType.DECIMAL,
                    MySqlType.FLOAT,
                    MySqlType.DOUBLE,
                    MySqlType.YEAR);

    private final Collations collations;
    private final List<ColumnType> stored = new ArrayList<>();
    private final ColumnType[] types;
    private final byte[] nullable;
    private final Map<Integer, ByteReader> notes = new HashMap<>();
    private final List<String> names = new ArrayList<>();

    TableLayout(ByteReader in, Collations collations) {
        this.collations = collations;
        byte[] codes = in.bytes(in.packed());
        if (codes.length == 0 || codes.length > MOST_COLUMNS) {
            throw LogFault.damaged("a table map has " + codes.length + " columns");
        }
        ByteReader metadata = in.slice(in.packed());
        for (byte code : codes) {
            stored.add(LoggedColumn.read(code & 0xFF, metadata));
        }
        types = stored.toArray(ColumnType[]::new);
        nullable = in.bytes((codes.length + 7) / 8);
        while (in.remaining() > 0) {
            notes.put(in.u8(), in.slice(in.packed()));
        }
        readSignedness();
        readCharsets(DEFAULT_CHARSET, COLUMN_CHARSETS, where(TableLayout::isBytes));
        readCharsets(
                DEFAULT_LABEL_CHARSET,
                LABEL_CHARSETS,
                where(type -> type.kind() == ValueKind.TEXT));
        readLabels(ENUM_LABELS, MySqlType.ENUM);
        readLabels(SET_LABELS, MySqlType.SET);
        for (ByteReader note = note(NAMES); note.remaining() > 0; ) {
            names.add(note.text(note.packed()));
        }
    }

    private static boolean isBytes(ColumnType type) {
        return type.kind() == ValueKind.BYTES;
    }

    private int[] where(Predicate<ColumnType> test) {
        return IntStream.range(0, types.length).filter(i -> test.test(stored.get(i))).toArray();
    }

    private ByteReader note(int kind) {
        return notes.getOrDefault(kind, new ByteReader(new byte[0]));
    }

    private void readSignedness() {
        int[] numbers = where(type -> SIGNED_OR_NOT.contains(type.name()));
        ByteReader note = note(SIGNEDNESS);
        int bits = 0;
        for (int i = 0; i < numbers.length && notes.containsKey(SIGNEDNESS); i++) {
            bits = i % 8 == 0 ? note.u8() : bits << 1;
            ColumnType type = types[numbers[i]];
            types[numbers[i]] =
                    type.withUnsigned((bits & 0x80) != 0 && type.name() != MySqlType.YEAR);
        }
    }

    /** They come as a list, or as a default and its exceptions. */
    private void readCharsets(int defaultKind, int listKind, int[] columns) {
        if (notes.containsKey(defaultKind)) {
            ByteReader note = note(defaultKind);
            long usual = note.packed();
            Map<Long, Long> exceptions = new HashMap<>();
            while (note.remaining() > 0) {
                exceptions.put(note.packed(), note.packed());
            }
            for (int i = 0; i < columns.length; i++) {
                setCollation(columns[i], exceptions.getOrDefault((long) i, usual));
            }
        } else if (notes.containsKey(listKind)) {
            for (int column : columns) {
                setCollation(column, note(listKind).packed());
            }
        }
    }

    private void setCollation(int column, long id) {
        Collations.Collation collation = collations.get((int) id);
        ColumnType type = types[column];
        if (isBytes(type) && !collation.charset().equals("binary")) {
            int length = type.length() < 0 ? type.length() : type.length() / collation.widest();
            type = ColumnType.of(LoggedColumn.asText(type.name()), length, ColumnType.UNSPECIFIED);
        }
        types[column] =
                isBytes(type) ? type : type.withCharset(collation.charset(), collation.name());
    }

    private void readLabels(int kind, MySqlType name) {
        if (!notes.containsKey(kind)) {
            return;
        }
        ByteReader note = note(kind);
        for (int column : where(type -> type.name() == name)) {
            String charset = types[column].charset();
            MySqlCharsets.Decoder text = ValueDecoders.text(charset == null ? "utf8mb4" : charset);
            List<String> labels = new ArrayList<>();
            for (long left = note.packed(); left > 0; left--) {
                long length = note.packed();
                labels.add(text.decode(note.array(), note.take(length), (int) length));
            }
            types[column] =
                    ColumnType.of(name)
                            .withCharset(charset, types[column].collation())
                            .withLabels(labels);
        }
    }

    /** Each column's type as {@link LoggedColumn} gives it. */
    List<ColumnType> stored() {
        return stored;
    }

    /** A declared type with the map's labels, if it has them: the server prints some wrongly. */
    ColumnType withLabels(int column, ColumnType declared) {
        List<String> labels = types[column].labels();
        return labels.isEmpty() ? declared : declared.withLabels(labels);
    }

    /** The definition, without indexes and defaults, if the map names its columns. */
    @Nullable TableDefinition describe(TableId id) {
        if (names.size() != types.length) {
            return null;
        }
        List<Column> columns = new ArrayList<>();
        for (int i = 0; i < types.length && !names.get(i).startsWith(HIDDEN_PREFIX); i++) {
            columns.add(Column.of(names.get(i), types[i], (nullable[i / 8] >> i % 8 & 1) != 0));
        }
        boolean prefixes = notes.containsKey(KEY_WITH_PREFIXES);
        List<String> key = new ArrayList<>();
        for (ByteReader note = note(prefixes ? KEY_WITH_PREFIXES : KEY); note.remaining() > 0; ) {
            long index = note.packed();
            if (index < 0 || index >= columns.size() || (prefixes && note.packed() < 0)) {
                throw LogFault.damaged("a table map's key names no column");
            }
            key.add(names.get((int) index));
        }
        return TableDefinition.builder(id).columns(columns).primaryKey(key).build();
    }

    /** How a definition differs from the map, or null if its rows can be read with it. */
    @Nullable String differenceFrom(TableDefinition definition) {
        List<Column> columns = definition.columns();
        // A functional index adds a hidden column for each expression, after all the others.
        long hidden =
                names.isEmpty()
                        ? definition.indexes().stream()
                                .flatMap(index -> index.parts().stream())
                                .filter(part -> part.column() == null)
                                .count()
                        : names.stream().filter(name -> name.startsWith(HIDDEN_PREFIX)).count();
        if (types.length < columns.size() || types.length > columns.size() + hidden) {
            return "the log has " + types.length + " columns, not " + columns.size();
        }
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            if (i < names.size() && !names.get(i).equalsIgnoreCase(column.name())) {
                return "the log has column " + names.get(i) + " in place of " + column.name();
            }
            if (!agrees(column.type(), types[i])) {
                return "the log has column %s as %s, not %s"
                        .formatted(column.name(), text(types[i]), text(column.type()));
            }
        }
        return null;
    }

    private boolean agrees(ColumnType declared, ColumnType logged) {
        if (LoggedColumn.storedAs(declared.name()) != LoggedColumn.storedAs(logged.name())) {
            return false;
        }
        return switch (declared.name()) {
            case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT ->
                    !notes.containsKey(SIGNEDNESS) || declared.unsigned() == logged.unsigned();
            case DECIMAL, TIME, DATETIME, TIMESTAMP ->
                    Math.max(0, declared.scale()) == logged.scale();
            case BIT -> Math.max(1, declared.length()) == logged.length();
            case ENUM, SET ->
                    logged.labels().isEmpty() || logged.labels().size() == declared.labels().size();
            default ->
                    !(notes.containsKey(DEFAULT_CHARSET) || notes.containsKey(COLUMN_CHARSETS))
                            || charset(declared).equals(charset(logged));
        };
    }

    private static String charset(ColumnType type) {
        String charset = type.kind() == ValueKind.TEXT ? type.charset() : null;
        return charset == null ? "binary" : charset.equals("utf8") ? "utf8mb3" : charset;
    }

    private static String text(ColumnType type) {
        return type.name()
                + (type.scale() > 0 ? " with " + type.scale() + " fractional digits" : "")
                + (type.unsigned() ? " UNSIGNED" : "")
                + (type.charset() == null ? "" : " in " + type.charset());
    }
}
