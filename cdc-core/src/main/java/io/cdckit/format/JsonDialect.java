package io.cdckit.format;

import java.util.Locale;

/** The JSON formats, and how they differ outside a message. */
enum JsonDialect {
    JSON,
    FLAT,
    DEBEZIUM,
    CANAL,
    MAXWELL;

    /** Whether consumers expect a key change as a delete and an insert, as Debezium sends it. */
    boolean splitsKeyChanges() {
        return this == FLAT || this == DEBEZIUM;
    }

    /** Whether another tool defined the format, with encodings of its own. */
    boolean hasStockEncodings() {
        return this != JSON && this != FLAT;
    }

    Envelope envelope(JsonOptions options) {
        return switch (this) {
            case JSON -> new DefaultEnvelope(options);
            case FLAT -> new FlatEnvelope(options);
            case DEBEZIUM -> new DebeziumEnvelope(options);
            case CANAL -> new CanalEnvelope(options);
            case MAXWELL -> new MaxwellEnvelope(options);
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
