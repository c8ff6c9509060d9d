package io.cdckit.format;

import io.cdckit.internal.NearMatch;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.TableDefinition;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.Collector;

/**
 * The formats that come with CDC Kit.
 *
 * <pre>{@code
 * DataStream<String> json = Changes.format(changes, Formats.debezium().decimalsAsNumbers());
 * DataStream<Order> orders = Changes.format(changes, Formats.pojo(Order.class));
 * }</pre>
 */
public final class Formats {
    private Formats() {}

    /** Every change as it is. */
    public static ChangeFormat<DataChangeInfo> model() {
        return new Model();
    }

    /**
     * JSON with {@code db}, {@code table}, {@code op}, {@code op_ts}, {@code binlog_file}, {@code
     * binlog_pos}, {@code pk}, {@code before} and {@code after}. Schema changes are included.
     */
    public static JsonFormat json() {
        return new JsonFormat(JsonDialect.JSON);
    }

    /**
     * JSON with {@code database}, {@code table}, {@code type}, {@code beforeData} and {@code
     * afterData}.
     */
    public static JsonFormat flat() {
        return new JsonFormat(JsonDialect.FLAT);
    }

    /** Debezium's envelope, with values that Flink's {@code debezium-json} reads. */
    public static JsonFormat debezium() {
        return new JsonFormat(JsonDialect.DEBEZIUM);
    }

    /** Canal's flat message, with values that Flink's {@code canal-json} reads. */
    public static JsonFormat canal() {
        return new JsonFormat(JsonDialect.CANAL);
    }

    /** Maxwell's message, with values that Flink's {@code maxwell-json} reads. */
    public static JsonFormat maxwell() {
        return new JsonFormat(JsonDialect.MAXWELL);
    }

    /** The names that {@link #named} takes. */
    public static List<String> names() {
        return Arrays.stream(JsonDialect.values()).map(JsonDialect::toString).toList();
    }

    /** The JSON format with this name, in any letter case; {@code canal-json} is {@code canal}. */
    public static JsonFormat named(String name) {
        String wanted = name.strip().toLowerCase(Locale.ROOT).replaceFirst("[-_ ]json$", "");
        int index = names().indexOf(wanted);
        if (index < 0) {
            throw new IllegalArgumentException(
                    "There is no format '" + name + "'. " + NearMatch.hint(wanted, names()));
        }
        return new JsonFormat(JsonDialect.values()[index]);
    }

    /**
     * Each row that was read, inserted or updated, as a POJO or record. A delete gives nothing: for
     * those, use {@link PojoFormat#changes()}.
     */
    public static <T> PojoFormat<T> pojo(Class<T> type) {
        return new PojoFormat<>(type);
    }

    /** A changelog of rows of this type, whose fields are found among the columns by name. */
    public static RowDataFormat rowData(RowType type) {
        return new RowDataFormat(type);
    }

    /** A changelog of rows with this table's columns, each of a type that holds all its values. */
    public static RowDataFormat rowData(TableDefinition table) {
        return new RowDataFormat(RowDataValues.rowType(table));
    }

    private record Model() implements ChangeFormat<DataChangeInfo> {
        @Override
        public void format(DataChangeInfo change, Collector<DataChangeInfo> out) {
            out.collect(change);
        }

        @Override
        public TypeInformation<DataChangeInfo> producedType() {
            return DataChangeInfo.typeInfo();
        }
    }
}
