package io.cdckit.transform;

import io.cdckit.format.ChangeFormat;
import io.cdckit.format.ConversionFailure;
import io.cdckit.format.Formats;
import io.cdckit.internal.Operators;
import io.cdckit.model.DataChangeInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.typeutils.EitherTypeInfo;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.types.Either;
import org.apache.flink.util.Collector;

/**
 * Applies a format or a transform to a stream from either entrance. The operator takes its input's
 * parallelism, so that changes stay in order.
 *
 * <pre>{@code
 * DataStream<DataChangeInfo> safe = Changes.transform(changes, rules);
 * Routed<Order> orders = Changes.tryFormat(safe, Formats.pojo(Order.class));
 * orders.failures().print();
 * }</pre>
 */
public final class Changes {
    private Changes() {}

    /** The changes in a format. One that cannot be converted fails the job. */
    public static <T> SingleOutputStreamOperator<T> format(
            DataStream<DataChangeInfo> changes, ChangeFormat<T> format) {
        return apply(changes, format, false).name("Format changes");
    }

    /** Like {@link #format}, with the changes that cannot be converted in a stream of their own. */
    public static <T> Routed<T> tryFormat(
            DataStream<DataChangeInfo> changes, ChangeFormat<T> format) {
        return routed(apply(changes, format, true).name("Format changes"));
    }

    /**
     * The changes, transformed. One that cannot be transformed fails the job. {@link Transforms}
     * keep the renames they have followed in this operator's state, so give it a uid.
     */
    public static SingleOutputStreamOperator<DataChangeInfo> transform(
            DataStream<DataChangeInfo> changes, ChangeTransform transform) {
        return apply(changes, transform.into(Formats.model()), false).name("Transform changes");
    }

    /** Like {@link #transform}, with the changes that fail in a stream of their own. */
    public static Routed<DataChangeInfo> tryTransform(
            DataStream<DataChangeInfo> changes, ChangeTransform transform) {
        return routed(
                apply(changes, transform.into(Formats.model()), true).name("Transform changes"));
    }

    /** The type of a stream that carries failures among its records, as a source must. */
    public static <T> TypeInformation<Either<ConversionFailure, T>> eitherType(
            TypeInformation<T> records) {
        return Types.EITHER(FormatFunction.FAILURES.getTypeInfo(), records);
    }

    /** Parts a stream of {@link #eitherType} into its records and its failures. */
    public static <T> Routed<T> split(DataStream<Either<ConversionFailure, T>> mixed) {
        TypeInformation<T> records =
                ((EitherTypeInfo<ConversionFailure, T>) mixed.getType()).getRightType();
        return routed(Operators.chain(mixed, new Split<>(), records).name("Route failures"));
    }

    private static <T> SingleOutputStreamOperator<T> apply(
            DataStream<DataChangeInfo> changes, ChangeFormat<T> format, boolean routes) {
        FormatFunction<T> function =
                format instanceof Piped<T> piped && piped.transform() instanceof Transforms rules
                        ? new TransformFunction<>(rules, format, routes)
                        : new FormatFunction<>(format, routes);
        return Operators.chain(changes, function, format.producedType());
    }

    private static <T> Routed<T> routed(SingleOutputStreamOperator<T> records) {
        return new Routed<>(records, records.getSideOutput(FormatFunction.FAILURES));
    }

    private static final class Split<T> extends ProcessFunction<Either<ConversionFailure, T>, T> {
        private static final long serialVersionUID = 1L;

        @Override
        public void processElement(
                Either<ConversionFailure, T> element, Context context, Collector<T> out) {
            if (element.isLeft()) {
                context.output(FormatFunction.FAILURES, element.left());
            } else {
                out.collect(element.right());
            }
        }
    }
}
