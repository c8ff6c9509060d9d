package io.cdckit.internal;

import com.google.common.base.Splitter;
import io.cdckit.model.MySqlType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How MySQL spells types, quoted names and escapes, for all that reads them. */
public final class MySqlSyntax {
    /** A regex for a name in backticks. It has no group. */
    public static final String QUOTED_NAME = "`(?:[^`]|``)*+`";

    private static final Map<String, MySqlType> NAMES = new HashMap<>();

    static {
        for (MySqlType type : MySqlType.values()) {
            NAMES.put(type.name(), type);
        }
        synonyms(MySqlType.TINYINT, "INT1,BOOL,BOOLEAN");
        synonyms(MySqlType.SMALLINT, "INT2");
        synonyms(MySqlType.MEDIUMINT, "INT3,MIDDLEINT");
        synonyms(MySqlType.INT, "INT4,INTEGER");
        synonyms(MySqlType.BIGINT, "INT8,SERIAL");
        synonyms(MySqlType.DECIMAL, "DEC,NUMERIC,FIXED");
        synonyms(MySqlType.FLOAT, "FLOAT4");
        synonyms(MySqlType.DOUBLE, "FLOAT8,REAL,DOUBLE PRECISION");
        synonyms(MySqlType.YEAR, "SQL_TSI_YEAR");
        synonyms(MySqlType.CHAR, "CHARACTER,NCHAR,NATIONAL CHAR,NATIONAL CHARACTER");
        synonyms(
                MySqlType.VARCHAR,
                "VARCHARACTER,CHAR VARYING,CHARACTER VARYING,NVARCHAR,NCHAR VARCHAR,NCHAR VARYING");
        synonyms(
                MySqlType.VARCHAR,
                "NATIONAL VARCHAR,NATIONAL CHAR VARYING,NATIONAL CHARACTER VARYING");
        synonyms(
                MySqlType.MEDIUMTEXT, "LONG,LONG VARCHAR,LONG CHAR VARYING,LONG CHARACTER VARYING");
        synonyms(MySqlType.MEDIUMBLOB, "LONG VARBINARY");
        synonyms(MySqlType.GEOMETRYCOLLECTION, "GEOMCOLLECTION");
    }

    private MySqlSyntax() {}

    private static void synonyms(MySqlType type, String names) {
        Splitter.on(',').split(names).forEach(name -> NAMES.put(name, type));
    }

    /** The type with this upper-case name or synonym, if there is one. */
    public static @Nullable MySqlType type(String spelling) {
        return NAMES.get(spelling);
    }

    /** How many of these upper-case words name a type, ahead of its attributes: at least one. */
    public static int typeWords(List<String> words) {
        int size = words.size();
        while (size > 1 && type(String.join(" ", words.subList(0, size))) == null) {
            size--;
        }
        return size;
    }

    /** The name that a match of {@link #QUOTED_NAME} stands for. Other text stays as it is. */
    public static String unquote(String text) {
        return text.length() > 1 && text.startsWith("`")
                ? text.substring(1, text.length() - 1).replace("``", "`")
                : text;
    }

    /** What a backslash and this character stand for in a string literal. */
    public static String unescape(char c) {
        return switch (c) {
            case '0' -> "\0";
            case 'b' -> "\b";
            case 'n' -> "\n";
            case 'r' -> "\r";
            case 't' -> "\t";
            case 'Z' -> "\u001a";
            case '%', '_' -> "\\" + c;
            default -> String.valueOf(c);
        };
    }
}
