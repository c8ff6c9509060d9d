package io.cdckit.format;

import io.cdckit.format.internal.JsonRowWriter.ValueWriter;
import io.cdckit.format.internal.ValueText;
import io.cdckit.model.ColumnType;
import io.cdckit.model.InvalidDate;
import io.cdckit.model.ValueKind;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.EnumMap;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What a user set on a {@link JsonFormat}. A copy is changed only while its format is made. */
final class JsonOptions implements Serializable {
    private static final long serialVersionUID = 1L;

    EnumMap<ValueKind, String> patterns = new EnumMap<>(ValueKind.class);
    ZoneId zone = ZoneOffset.UTC;
    boolean decimalsAsNumbers;
    boolean invalidDatesAsNull;
    boolean stockEncodings;
    boolean schemaChanges;

    JsonOptions copy() {
        JsonOptions copy = new JsonOptions();
        copy.patterns = patterns.clone();
        copy.zone = zone;
        copy.decimalsAsNumbers = decimalsAsNumbers;
        copy.invalidDatesAsNull = invalidDatesAsNull;
        copy.stockEncodings = stockEncodings;
        copy.schemaChanges = schemaChanges;
        return copy;
    }

    /** The writer for a type: the user's choice, else the dialect's, else null for the standard. */
    @Nullable ValueWriter writer(ColumnType type, @Nullable ValueWriter ofDialect) {
        ValueKind kind = type.kind();
        if (kind == ValueKind.DECIMAL && decimalsAsNumbers) {
            return (out, value) -> out.decimal((BigDecimal) value);
        }
        String pattern = patterns.get(kind);
        if (pattern == null) {
            return ofDialect;
        }
        DateTimeFormatter formatter = DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH);
        return (out, value) -> {
            if (value instanceof InvalidDate) {
                out.quoted(ValueText.of(value, type));
            } else if (value instanceof Instant time) {
                out.quoted(formatter.format(time.atZone(zone)));
            } else {
                out.quoted(formatter.format((TemporalAccessor) value));
            }
        };
    }
}
