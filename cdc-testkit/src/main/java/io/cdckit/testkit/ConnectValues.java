package io.cdckit.testkit;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.cdckit.format.internal.DebeziumValues;
import io.cdckit.format.internal.ModelValues;
import io.cdckit.model.Column;
import io.cdckit.model.ColumnDefault;
import io.cdckit.model.ColumnType;
import io.cdckit.model.Geometry;
import io.cdckit.model.InvalidDate;
import io.cdckit.model.MySqlType;
import io.cdckit.model.ValueKind;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** A column's Connect schema and values, as the connector makes them under its stock settings. */
final class ConnectValues {
    private static final ObjectMapper JSON = new ObjectMapper(ModelValues.documents());
    private static final int WKB_HEADER = 5;

    private ConnectValues() {}

    static Schema schema(Column column) {
        SchemaBuilder schema = schema(column.type());
        if (column.nullable()) {
            schema.optional();
        }
        ColumnDefault declared = column.defaultValue();
        boolean now = declared != null && declared.kind() == ColumnDefault.Kind.NOW;
        Object literal = now ? InvalidDate.ZERO : ModelValues.defaultOf(column);
        if (literal != null) {
            schema.defaultValue(
                    value(literal, now ? column.withNullable(false) : column, schema, true));
        }
        return schema.build();
    }

    private static SchemaBuilder schema(ColumnType type) {
        return switch (type.name()) {
            case TINYINT -> SchemaBuilder.int16();
            case SMALLINT -> type.unsigned() ? SchemaBuilder.int32() : SchemaBuilder.int16();
            case MEDIUMINT -> SchemaBuilder.int32();
            case INT -> type.unsigned() ? SchemaBuilder.int64() : SchemaBuilder.int32();
            case BIGINT -> type.unsigned() ? Decimal.builder(0) : SchemaBuilder.int64();
            case DECIMAL ->
                    Decimal.builder(type.scale())
                            .parameter(
                                    "connect.decimal.precision", Integer.toString(type.length()));
            case FLOAT ->
                    type.scale() < 0 && !type.unsigned()
                            ? SchemaBuilder.float32()
                            : SchemaBuilder.float64();
            case DOUBLE -> SchemaBuilder.float64();
            case BIT ->
                    type.kind() == ValueKind.BOOLEAN
                            ? SchemaBuilder.bool()
                            : named(SchemaBuilder.bytes(), "data.Bits")
                                    .parameter("length", Integer.toString(type.length()));
            case YEAR -> named(SchemaBuilder.int32(), "time.Year");
            case DATE -> named(SchemaBuilder.int32(), "time.Date");
            case TIME -> named(SchemaBuilder.int64(), "time.MicroTime");
            case DATETIME ->
                    named(
                            SchemaBuilder.int64(),
                            DebeziumValues.inMicros(type)
                                    ? "time.MicroTimestamp"
                                    : "time.Timestamp");
            case TIMESTAMP -> named(SchemaBuilder.string(), "time.ZonedTimestamp");
            case ENUM, SET ->
                    named(
                                    SchemaBuilder.string(),
                                    type.name() == MySqlType.ENUM ? "data.Enum" : "data.EnumSet")
                            .parameter("allowed", String.join(",", type.labels()));
            case JSON -> named(SchemaBuilder.string(), "data.Json");
            default ->
                    switch (type.kind()) {
                        case TEXT -> SchemaBuilder.string();
                        case BYTES -> SchemaBuilder.bytes();
                        default -> geometry(type.name() == MySqlType.POINT);
                    };
        };
    }

    static SchemaBuilder named(SchemaBuilder schema, String name) {
        return schema.name("io.debezium." + name).version(1);
    }

    private static SchemaBuilder geometry(boolean point) {
        SchemaBuilder schema = SchemaBuilder.struct();
        if (point) {
            named(schema, "data.geometry.Point").doc("Geometry (POINT)");
            schema.field("x", Schema.FLOAT64_SCHEMA).field("y", Schema.FLOAT64_SCHEMA);
        } else {
            named(schema, "data.geometry.Geometry").doc("Geometry");
        }
        return schema.optional()
                .field("wkb", point ? Schema.OPTIONAL_BYTES_SCHEMA : Schema.BYTES_SCHEMA)
                .field("srid", Schema.OPTIONAL_INT32_SCHEMA);
    }

    static @Nullable Object value(Object value, Column column, Schema schema, boolean snapshot) {
        if (DebeziumValues.recodes(column.type())) {
            return DebeziumValues.encode(value, column);
        } else if (schema.type() == Schema.Type.INT16) {
            return ((Integer) value).shortValue();
        } else if (schema.type() == Schema.Type.FLOAT64) {
            return ((Number) value).doubleValue();
        } else if (value instanceof byte[] bytes) {
            return ByteBuffer.wrap(bytes);
        } else if (value instanceof Geometry geometry) {
            return struct(geometry, schema);
        } else if (column.type().kind() == ValueKind.JSON && !snapshot) {
            return compact((String) value);
        }
        return value;
    }

    private static Struct struct(Geometry geometry, Schema schema) {
        byte[] wkb = geometry.wkb();
        Struct struct = new Struct(schema).put("wkb", wkb);
        if (schema.field("x") != null) {
            ByteBuffer in =
                    ByteBuffer.wrap(wkb).order(ByteOrder.LITTLE_ENDIAN).position(WKB_HEADER);
            struct.put("x", in.getDouble()).put("y", in.getDouble());
        }
        return struct.put("srid", geometry.srid() == 0 ? null : (int) geometry.srid());
    }

    /** The binlog client prints JSON without MySQL's spaces. */
    private static String compact(String json) {
        try {
            return JSON.readTree(json).toString();
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
