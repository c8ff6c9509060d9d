package io.cdckit.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.util.RawValue;
import io.cdckit.model.Column;
import io.cdckit.model.ColumnType;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Geometry;
import io.cdckit.model.InvalidDate;
import io.cdckit.model.Position;
import io.cdckit.model.RandomChanges;
import io.cdckit.model.RowImage;
import io.cdckit.model.TableDefinition;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.junit.jupiter.api.Test;

/** Holds the JSON writer to Jackson and the JDK's formatters, character for character. */
class JsonWriterTest {
    private static final ObjectMapper JACKSON =
            JsonMapper.builder().enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER).build();
    private static final DateTimeFormatter SECONDS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss");

    @Test
    void randomChangesPrintAsJacksonPrintsThem() throws Exception {
        for (ZoneId zone : List.of(ZoneOffset.UTC, ZoneId.of("America/St_Johns"))) {
            JsonFormat json = Formats.json().zone(zone);
            ChangeFormat<byte[]> bytes = json.bytes();
            for (int seed = 0; seed < 150; seed++) {
                RandomChanges random = new RandomChanges(seed);
                TableDefinition table = random.definition();
                for (int i = 0; i < 8; i++) {
                    DataChangeInfo change = random.change(table);
                    String expected = JACKSON.writeValueAsString(message(change, zone));
                    assertThat(only(json, change)).as("seed %s", seed).isEqualTo(expected);
                    assertThat(new String(only(bytes, change), UTF_8)).isEqualTo(expected);
                }
            }
        }
    }

    @Test
    void gettersPrintTheirImages() throws Exception {
        RandomChanges random = new RandomChanges(3);
        RowImage row = random.row(random.definition());
        String json = JACKSON.writeValueAsString(members(row, ZoneOffset.UTC));
        DataChangeInfo insert = DataChangeInfo.insert(row);
        DataChangeInfo delete = DataChangeInfo.delete(row);

        assertThat(List.of(insert.getBeforeData(), insert.getAfterData(), insert.getData()))
                .containsExactly("{}", json, json);
        assertThat(List.of(delete.getBeforeData(), delete.getAfterData(), delete.getData()))
                .containsExactly(json, "{}", json);
    }

    private static <T> T only(ChangeFormat<T> format, DataChangeInfo change) {
        List<T> out = new ArrayList<>();
        format.format(change, new ListCollector<>(out));
        assertThat(out).hasSize(1);
        return out.get(0);
    }

    private static Map<String, Object> message(DataChangeInfo change, ZoneId zone) {
        Position position = change.position();
        Map<String, Object> row = members(change.row(), zone);
        Map<String, Object> key = new LinkedHashMap<>();
        change.row().definition().primaryKey().forEach(column -> key.put(column, row.get(column)));
        Map<String, Object> message = new LinkedHashMap<>();
        message.put("db", change.getDatabase());
        message.put("table", change.getTableName());
        message.put("op", change.operation());
        message.put("op_ts", change.changeTime().map(Instant::toEpochMilli).orElse(null));
        message.put("binlog_file", position == null ? null : position.file());
        message.put("binlog_pos", position == null ? null : position.offset());
        message.put("pk", key.isEmpty() ? null : key);
        message.put("before", members(change.before(), zone));
        message.put("after", members(change.after(), zone));
        return message;
    }

    private static Map<String, Object> members(RowImage row, ZoneId zone) {
        if (row == null) {
            return null;
        }
        Map<String, Object> members = new LinkedHashMap<>();
        for (Column column : row.definition().columns()) {
            Object value = row.get(column.name());
            members.put(column.name(), value == null ? null : plain(value, column.type(), zone));
        }
        return members;
    }

    private static Object plain(Object value, ColumnType type, ZoneId zone) {
        if (value instanceof InvalidDate date) {
            return date.toText(type);
        }
        return switch (type.kind()) {
            case DECIMAL -> ((BigDecimal) value).toPlainString();
            case DATE -> value.toString();
            case DATETIME ->
                    SECONDS.format((LocalDateTime) value)
                            + fraction(((LocalDateTime) value).getNano(), type);
            case TIMESTAMP -> {
                var time = ((Instant) value).atZone(zone);
                yield SECONDS.format(time).replace(' ', 'T')
                        + fraction(time.getNano(), type)
                        + time.getOffset();
            }
            case TIME -> {
                Duration span = ((Duration) value).abs();
                yield String.format(
                        Locale.ROOT,
                        "%s%02d:%02d:%02d%s",
                        ((Duration) value).isNegative() ? "-" : "",
                        span.toHours(),
                        span.toMinutesPart(),
                        span.toSecondsPart(),
                        fraction(span.getNano(), type));
            }
            case JSON -> new RawValue((String) value);
            case GEOMETRY ->
                    JACKSON.createObjectNode()
                            .put("srid", ((Geometry) value).srid())
                            .put("wkb", ((Geometry) value).wkb());
            default -> value;
        };
    }

    private static String fraction(int nanos, ColumnType type) {
        String digits = String.format(Locale.ROOT, "%09d", nanos);
        digits =
                type.scale() < 0
                        ? digits.replaceAll("(000)+$", "")
                        : digits.substring(0, type.scale());
        return digits.isEmpty() ? "" : "." + digits;
    }
}
