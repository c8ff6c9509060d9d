package io.cdckit.ddl;

import static com.google.common.base.Preconditions.checkArgument;
import static io.cdckit.model.ColumnType.UNSPECIFIED;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import io.cdckit.internal.MySqlSyntax;
import io.cdckit.model.Column;
import io.cdckit.model.ColumnDefault;
import io.cdckit.model.ColumnType;
import io.cdckit.model.Index;
import io.cdckit.model.MySqlType;
import io.cdckit.model.SchemaAction;
import io.cdckit.model.TableId;
import io.cdckit.model.ValueKind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import net.sf.jsqlparser.statement.create.table.ColDataType;
import net.sf.jsqlparser.statement.create.table.ColumnDefinition;
import org.jspecify.annotations.Nullable;

/** Reads one column definition, and the keys that it declares on the side. */
final class ColumnReader {
    private static final int INLINE_FOREIGN_KEYS_SINCE = 90000;
    private static final Splitter WORDS = Splitter.on(' ').omitEmptyStrings();

    private final Masked masked = new Masked();
    private final Deque<String> attributes = new ArrayDeque<>();
    private final DdlSession session;
    private final String name;
    private final List<Token> labels = new ArrayList<>();
    private final List<Long> parameters = new ArrayList<>();
    private @Nullable Boolean nullable;
    private @Nullable ColumnDefault defaultValue;
    private @Nullable String generatedAs;
    private @Nullable String comment;
    private @Nullable String charset;
    private @Nullable String collation;
    private @Nullable Long srid;
    private boolean unsigned;
    private boolean zerofill;
    private boolean autoIncrement;
    private boolean invisible;
    private boolean stored;
    private boolean onUpdateNow;
    private boolean primary;
    private boolean unique;

    private ColumnReader(String name, DdlSession session) {
        this.name = name;
        this.session = session;
    }

    /** Reads all that follows the column's name, and adds the keys it declares to {@code keys}. */
    static Column read(String name, Cursor in, TableId table, List<SchemaAction> keys) {
        ColumnReader reader = new ColumnReader(name, in.session());
        Column column = reader.read(in.until("REFERENCES"));
        if (reader.primary) {
            keys.add(new SchemaAction.AddPrimaryKey(List.of(name)));
        }
        if (reader.unique) {
            keys.add(
                    new SchemaAction.AddIndex(
                            new Index(
                                    null,
                                    Index.Kind.UNIQUE,
                                    List.of(new Index.Part(name, 0, null)))));
        }
        // Before 9.0, MySQL accepts REFERENCES here and ignores it.
        if (!in.done() && in.session().serverVersion() >= INLINE_FOREIGN_KEYS_SINCE) {
            keys.addAll(KeyReader.readInline(name, in, table));
        }
        return column;
    }

    private Column read(Cursor in) {
        masked.word("c");
        while (!in.done()) {
            mask(in);
        }
        List<ColumnDefinition> parsed = masked.parse().getColumnDefinitions();
        if (parsed == null || parsed.size() != 1) {
            throw masked.notUnderstood();
        }
        String spelling = readType(parsed.get(0));
        if (spelling.equals("SERIAL")) {
            serial();
        }
        while (!attributes.isEmpty()) {
            attribute(attributes.remove());
        }
        masked.checkAllTaken();
        ColumnType type = type(spelling);
        boolean implicitNotNull =
                type.name() == MySqlType.TIMESTAMP && !session.explicitDefaultsForTimestamp();
        boolean allowsNull = !primary && (nullable != null ? nullable : !implicitNotNull);
        return Defaults.stored(
                new Column(
                        name,
                        type,
                        allowsNull,
                        defaultValue,
                        autoIncrement,
                        generatedAs,
                        invisible,
                        comment,
                        stored,
                        onUpdateNow),
                session);
    }

    private void mask(Cursor in) {
        if (in.accept("SERIAL", "DEFAULT", "VALUE")) {
            masked.word("SERIAL DEFAULT VALUE");
        } else if (in.atAny(
                "COLUMN_FORMAT", "STORAGE", "ENGINE_ATTRIBUTE", "SECONDARY_ENGINE_ATTRIBUTE")) {
            in.next();
            in.accept("=");
            in.next();
        } else if (in.atAny("CONSTRAINT", "CHECK")) {
            in.until("CHECK");
            in.expect("CHECK");
            in.group();
            in.accept("NOT", "ENFORCED");
            in.accept("ENFORCED");
        } else if (in.accept("DEFAULT")) {
            masked.word("DEFAULT").literal(Defaults.read(in));
        } else if (in.accept("ON", "UPDATE")) {
            masked.word("ON UPDATE").literal(Defaults.read(in));
        } else if (in.acceptCharset()) {
            masked.word("CHARSET").literal(in.nameOrString());
        } else if (in.accept("BYTE")) {
            masked.word("CHARSET").literal(Charsets.BINARY);
        } else if (in.accept("COLLATE")) {
            masked.word("COLLATE").literal(in.nameOrString());
        } else if (in.accept("AS")) {
            masked.word("AS (").literal(Expressions.render(in.group())).word(")");
        } else if (in.atAny("ENUM", "SET")) {
            masked.word(in.name()).word("('')");
            for (Cursor label : in.group().list()) {
                labels.add(label.next());
                label.expectEnd();
            }
        } else if (in.at("(")) {
            // Sizes vary more than anything else, and the library reads them only up to 2^31.
            checkArgument(parameters.isEmpty(), "Column '%s' has two sizes.", name);
            for (Cursor parameter : in.group().list()) {
                parameters.add(parameter.number());
                parameter.expectEnd();
            }
            masked.word("(1)");
        } else if (in.at(Token.Kind.STRING)) {
            masked.literal(in.next().text());
        } else if (in.at(Token.Kind.WORD) || in.at(Token.Kind.NUMBER)) {
            masked.word(in.next().text());
        } else {
            throw in.expected("an attribute of column '" + name + "'");
        }
    }

    /**
     * Returns the type's name and queues the attributes, some of which the library counts to it.
     */
    private String readType(ColumnDefinition definition) {
        ColDataType type = definition.getColDataType();
        String spelled =
                type.getDataType()
                        .replace("(1)", " ")
                        .replace("('')", " ")
                        .toUpperCase(Locale.ROOT);
        List<String> words = WORDS.splitToList(spelled);
        int size = MySqlSyntax.typeWords(words);
        attributes.addAll(words.subList(size, words.size()));
        if (definition.getColumnSpecs() != null) {
            definition.getColumnSpecs().forEach(spec -> WORDS.split(spec).forEach(attributes::add));
        }
        unsigned =
                type.getTypeModifiers() != null
                        && type.getTypeModifiers().contains(ColDataType.TypeModifier.UNSIGNED);
        zerofill = type.isZerofill();
        return String.join(" ", words.subList(0, size));
    }

    private void attribute(String word) {
        switch (word) {
            case "UNSIGNED" -> unsigned = true;
            case "ZEROFILL" -> zerofill = true;
            case "NULL" -> nullable = true;
            case "NOT" ->
                    nullable =
                            follows("NULL", "SECONDARY").equals("NULL") ? Boolean.FALSE : nullable;
            case "DEFAULT" ->
                    defaultValue = masked.takeNullable(attributes.poll(), ColumnDefault.class);
            case "ON" -> {
                follows("UPDATE");
                onUpdateNow =
                        masked.take(attributes.poll(), ColumnDefault.class).kind()
                                == ColumnDefault.Kind.NOW;
            }
            case "AUTO_INCREMENT" -> {
                autoIncrement = true;
                nullable = false;
            }
            case "SERIAL" -> {
                follows("DEFAULT");
                follows("VALUE");
                serial();
            }
            case "PRIMARY" -> primary = follows("KEY").equals("KEY");
            case "KEY" -> primary = true;
            case "UNIQUE" -> {
                unique = true;
                if ("KEY".equals(attributes.peek())) {
                    attributes.remove();
                }
            }
            case "COMMENT" ->
                    comment = Strings.emptyToNull(masked.take(attributes.poll(), String.class));
            case "CHARSET" ->
                    charset = Charsets.canonical(masked.take(attributes.poll(), String.class));
            case "ASCII" -> charset = "latin1";
            case "UNICODE" -> charset = "ucs2";
            case "BINARY" -> collation = Charsets.ANY_BIN;
            case "COLLATE" ->
                    collation = Charsets.canonical(masked.take(attributes.poll(), String.class));
            case "GENERATED" -> follows("ALWAYS");
            case "AS" -> generatedAs = masked.take(attributes.poll(), String.class);
            case "STORED", "VIRTUAL" -> stored = word.equals("STORED");
            case "INVISIBLE", "VISIBLE" -> invisible = word.equals("INVISIBLE");
            case "SRID" -> srid = Long.valueOf(String.valueOf(attributes.poll()));
            default ->
                    checkArgument(
                            word.equals("SIGNED"),
                            "Column '%s' has the unknown attribute %s.",
                            name,
                            word);
        }
    }

    private String follows(String... allowed) {
        String word = attributes.poll();
        if (word == null || !List.of(allowed).contains(word)) {
            throw masked.notUnderstood();
        }
        return word;
    }

    private void serial() {
        autoIncrement = true;
        unique = true;
        nullable = false;
    }

    private ColumnType type(String spelling) {
        long length = parameters.isEmpty() ? UNSPECIFIED : parameters.get(0);
        int scale = parameters.size() < 2 ? UNSPECIFIED : parameters.get(1).intValue();
        ColumnType type = Types.declared(spelling, length, scale, unsigned, zerofill, session);
        if (type.kind() == ValueKind.GEOMETRY) {
            return new ColumnType(
                    type.name(), UNSPECIFIED, UNSPECIFIED, false, List.of(), null, null, srid);
        }
        if (type.kind() != ValueKind.TEXT) {
            return type;
        }
        String declared =
                Charsets.collation(charset != null ? charset : type.charset(), collation, session);
        if (Charsets.ANY_BIN.equals(declared)) {
            return type.withLabels(labels(null)).withCharset(null, declared);
        }
        ColumnType labelled = type.withLabels(labels(Charsets.of(declared)));
        // CONVERT TO overrides the character sets that its own statement declares.
        return session.converts() && !Charsets.BINARY.equals(declared)
                ? labelled.withCharset(null, null)
                : Types.inCharset(labelled, declared);
    }

    private List<String> labels(@Nullable String labelCharset) {
        List<String> texts = new ArrayList<>();
        for (Token label : labels) {
            String text = label.text();
            if (label.kind() == Token.Kind.BYTES) {
                text = Charsets.decode(text, labelCharset == null ? Charsets.BINARY : labelCharset);
            }
            texts.add(text);
        }
        return texts;
    }
}
