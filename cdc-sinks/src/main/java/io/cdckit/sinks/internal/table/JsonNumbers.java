package io.cdckit.sinks.internal.table;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.NumberOutput;
import io.cdckit.ddl.MySqlText;
import io.cdckit.format.internal.TextBuffer;
import java.io.IOException;
import java.math.BigDecimal;

/**
 * MySQL reads every fraction in JSON text as a double, and not always the nearest. A document that
 * held the decimal {@code 12.30} would come back as {@code 12.3}. Such numbers are set again, as
 * SQL literals.
 */
final class JsonNumbers {
    private static final JsonFactory JSON = new JsonFactory();
    private static final int EXACT_DIGITS = 15;

    private JsonNumbers() {}

    /** A quick look, which says true for all documents that need repairs and few others. */
    static boolean mayChange(String text) {
        int digits = 0;
        int fraction = -1;
        for (int i = 0; i <= text.length(); i++) {
            char c = i < text.length() ? text.charAt(i) : ' ';
            if (c >= '0' && c <= '9') {
                digits++;
                fraction += fraction < 0 ? 0 : 1;
            } else if (c == '.' && digits > 0) {
                fraction = 0;
            } else if (digits > EXACT_DIGITS
                    || (digits > 0 && c == 'e')
                    || (fraction > 1 && text.charAt(i - 1) == '0')) {
                return true;
            } else {
                digits = 0;
                fraction = -1;
            }
        }
        return false;
    }

    /** The further arguments of {@code JSON_REPLACE}, each after a comma. */
    static String repairs(String text) {
        StringBuilder sql = new StringBuilder();
        try (JsonParser parser = JSON.createParser(text)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token.isNumeric() && mayChange(parser.getText()) && !isMachineInteger(parser)) {
                    sql.append(", ").append(MySqlText.literal(path(parser.getParsingContext())));
                    sql.append(", ").append(literal(parser.getText()));
                }
            }
        } catch (IOException e) {
            return ""; // MySQL will say what is wrong with the text
        }
        return sql.toString();
    }

    private static boolean isMachineInteger(JsonParser parser) throws IOException {
        return parser.currentToken() == JsonToken.VALUE_NUMBER_INT
                && parser.getBigIntegerValue().bitLength()
                        <= (parser.getText().startsWith("-") ? 63 : 64);
    }

    /** A double if the text is how MySQL prints one, and else a decimal. */
    private static String literal(String number) {
        if (number.contains("e") || number.contains("E")) {
            return number;
        }
        String shortest = NumberOutput.toString(Double.parseDouble(number), true);
        BigDecimal printed = new BigDecimal(shortest).stripTrailingZeros();
        return printed.scale() > 0
                        && printed.scale() <= EXACT_DIGITS * 2
                        && printed.toPlainString().equals(number)
                        && Math.abs(printed.doubleValue()) > 1e-15
                ? number + "e0"
                : number;
    }

    private static String path(JsonStreamContext context) {
        if (context.inRoot()) {
            return "$";
        }
        String parent = path(context.getParent());
        return context.inArray()
                ? parent + "[" + context.getCurrentIndex() + "]"
                : parent + "." + TextBuffer.quote(context.getCurrentName());
    }
}
