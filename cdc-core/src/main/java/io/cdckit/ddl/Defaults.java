package io.cdckit.ddl;

import static io.cdckit.model.ColumnDefault.Kind.EXPRESSION;
import static io.cdckit.model.ColumnDefault.Kind.HEX;
import static io.cdckit.model.ColumnDefault.Kind.NOW;
import static io.cdckit.model.ColumnDefault.Kind.NUMBER;
import static io.cdckit.model.ColumnDefault.Kind.TEXT;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import io.cdckit.model.Column;
import io.cdckit.model.ColumnDefault;
import io.cdckit.model.ColumnType;
import io.cdckit.model.MySqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.text.Collator;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads defaults, and turns them into the value that MySQL stores for the column's type. */
final class Defaults {
    static final Pattern NUMERIC =
            Pattern.compile("[+-]?(\\d++\\.?\\d*+|\\.\\d++)([eE][+-]?\\d{1,3})?");
    static final CharMatcher SPACE = CharMatcher.is(' ');

    private Defaults() {}

    /** Reads what follows {@code DEFAULT}; null for {@code NULL}. */
    static @Nullable ColumnDefault read(Cursor in) {
        if (in.accept("NULL")) {
            return null;
        }
        if (in.at("(")) {
            return new ColumnDefault(EXPRESSION, Expressions.render(in.group()));
        }
        if (in.acceptAny("CURRENT_TIMESTAMP", "NOW", "LOCALTIME", "LOCALTIMESTAMP")) {
            if (in.at("(")) {
                in.group();
            }
            return new ColumnDefault(NOW, "");
        }
        if (in.atAny("TRUE", "FALSE")) {
            return new ColumnDefault(NUMBER, in.next().is("TRUE") ? "1" : "0");
        }
        String sign = in.accept("-") ? "-" : "";
        in.accept("+");
        if (in.at(Token.Kind.NUMBER)) {
            return new ColumnDefault(NUMBER, sign + in.next().text());
        }
        in.acceptAny("N", "DATE", "TIME", "TIMESTAMP");
        boolean introduced = in.at(Token.Kind.WORD) && in.rest().get(0).text().startsWith("_");
        String charset = introduced ? Charsets.canonical(in.name().substring(1)) : null;
        return string(in, charset);
    }

    private static ColumnDefault string(Cursor in, @Nullable String charset) {
        if (in.at(Token.Kind.BYTES)) {
            String hex = in.next().text();
            return charset == null || charset.equals(Charsets.BINARY)
                    ? new ColumnDefault(HEX, hex)
                    : new ColumnDefault(TEXT, Charsets.decode(hex, charset));
        }
        if (!in.at(Token.Kind.STRING)) {
            throw in.expected("a default value");
        }
        StringBuilder text = new StringBuilder();
        while (in.at(Token.Kind.STRING)) {
            text.append(in.next().text());
        }
        return new ColumnDefault(TEXT, text.toString());
    }

    /** A column with its default as stored. A form that is not recognized stays as it was typed. */
    static Column stored(Column column, DdlSession session) {
        ColumnDefault value = column.defaultValue();
        if (value == null || value.kind() == NOW || value.kind() == EXPRESSION) {
            return column;
        }
        ColumnType type = column.type();
        ColumnDefault stored =
                switch (type.name()) {
                    case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT, DECIMAL, FLOAT, DOUBLE, YEAR ->
                            number(type, value);
                    case DATE, DATETIME, TIMESTAMP, TIME ->
                            value.kind() == HEX
                                    ? null
                                    : text(TemporalDefaults.stored(type, value, session));
                    case BIT -> bits(type, value);
                    case BINARY, VARBINARY -> bytes(type, value);
                    case CHAR, VARCHAR, ENUM, SET -> text(characters(type, value));
                    default -> null;
                };
        // Outside strict mode MySQL accepts an empty literal for a TEXT or BLOB, and drops it.
        boolean dropped = Types.isLarge(type) || type.name() == MySqlType.JSON;
        return column.withDefault(dropped ? null : stored == null ? value : stored);
    }

    private static @Nullable ColumnDefault text(@Nullable String text) {
        return text == null ? null : new ColumnDefault(TEXT, text);
    }

    private static @Nullable BigDecimal decimal(ColumnDefault value) {
        if (value.kind() == HEX) {
            return new BigDecimal(new BigInteger("0" + value.text(), 16));
        }
        String text = value.text().strip();
        return NUMERIC.matcher(text).matches() ? new BigDecimal(text) : null;
    }

    private static @Nullable ColumnDefault number(ColumnType type, ColumnDefault value) {
        BigDecimal number = decimal(value);
        if (number == null) {
            return null;
        }
        boolean approximate = type.name() == MySqlType.FLOAT || type.name() == MySqlType.DOUBLE;
        if (approximate) {
            double real = number.doubleValue();
            if (type.scale() >= 0) {
                double unit = Math.pow(10, type.scale());
                real = Math.floor(real) + Math.rint((real - Math.floor(real)) * unit) / unit;
            }
            String shortest =
                    type.name() == MySqlType.FLOAT
                            ? Float.toString((float) real)
                            : Double.toString(real);
            return new ColumnDefault(NUMBER, plain(new BigDecimal(shortest).stripTrailingZeros()));
        }
        // MySQL rounds a floating-point literal to the even integer, and all else away from zero.
        boolean even = type.name() != MySqlType.DECIMAL && isFloatingPoint(value);
        number =
                number.setScale(
                        Math.max(type.scale(), 0),
                        even ? RoundingMode.HALF_EVEN : RoundingMode.HALF_UP);
        int year = number.intValue();
        if (type.name() == MySqlType.YEAR
                && year < 100
                && (year > 0 || (value.kind() == TEXT && value.text().length() != 4))) {
            number = BigDecimal.valueOf(year + (year < 70 ? 2000L : 1900L));
        }
        return new ColumnDefault(NUMBER, number.toPlainString());
    }

    private static boolean isFloatingPoint(ColumnDefault value) {
        return value.kind() == NUMBER && CharMatcher.anyOf("eE").matchesAnyOf(value.text());
    }

    /** MySQL reads at most 65 digits exactly, so larger and smaller numbers keep their exponent. */
    private static String plain(BigDecimal number) {
        return Math.abs(number.scale()) < 30 ? number.toPlainString() : number.toString();
    }

    private static ColumnDefault bits(ColumnType type, ColumnDefault value) {
        BigInteger bits =
                value.kind() == NUMBER
                        ? new BigDecimal(value.text())
                                .setScale(0, RoundingMode.HALF_UP)
                                .toBigInteger()
                        : new BigInteger(
                                "0"
                                        + (value.kind() == HEX
                                                ? value.text()
                                                : Charsets.hex(value.text())),
                                16);
        if (bits.signum() < 0) {
            bits = bits.add(BigInteger.ONE.shiftLeft(Long.SIZE));
        }
        return new ColumnDefault(
                HEX,
                Strings.padStart(
                        bits.toString(16).toUpperCase(Locale.ROOT),
                        (type.length() + 7) / 8 * 2,
                        '0'));
    }

    private static ColumnDefault bytes(ColumnType type, ColumnDefault value) {
        String hex = value.kind() == HEX ? value.text() : Charsets.hex(printed(value));
        return new ColumnDefault(
                HEX,
                type.name() == MySqlType.BINARY
                        ? Strings.padEnd(hex, 2 * type.length(), '0')
                        : hex);
    }

    private static String printed(ColumnDefault value) {
        if (value.kind() != NUMBER) {
            return value.text();
        }
        BigDecimal number = new BigDecimal(value.text());
        return plain(isFloatingPoint(value) ? number.stripTrailingZeros() : number);
    }

    private static @Nullable String characters(ColumnType type, ColumnDefault value) {
        String charset = type.charset();
        String text =
                value.kind() != HEX
                        ? printed(value)
                        : charset == null ? null : Charsets.decode(value.text(), charset);
        if (text == null || type.name() == MySqlType.VARCHAR) {
            return text;
        }
        if (type.name() == MySqlType.CHAR) {
            return SPACE.trimTrailingFrom(text);
        }
        List<String> labels = type.labels();
        List<String> chosen = new ArrayList<>();
        TreeSet<Integer> indexes = new TreeSet<>();
        if (type.name() == MySqlType.ENUM) {
            indexes.add(indexOf(labels, text));
        } else if (!text.isEmpty()) {
            Splitter.on(',').split(text).forEach(label -> indexes.add(indexOf(labels, label)));
        }
        if (indexes.contains(-1)) {
            return null;
        }
        indexes.forEach(index -> chosen.add(labels.get(index)));
        return String.join(",", chosen);
    }

    /**
     * The label that MySQL accepted a text for: the same one, else one equal but for case or
     * accents.
     */
    private static int indexOf(List<String> labels, String text) {
        String wanted = SPACE.trimTrailingFrom(text);
        int index = labels.indexOf(labels.contains(text) ? text : wanted);
        for (int strength = Collator.SECONDARY;
                index < 0 && strength >= Collator.PRIMARY;
                strength--) {
            Collator collator = Collator.getInstance(Locale.ROOT);
            collator.setStrength(strength);
            for (int i = 0; index < 0 && i < labels.size(); i++) {
                index = collator.equals(labels.get(i), wanted) ? i : -1;
            }
        }
        return index;
    }
}
