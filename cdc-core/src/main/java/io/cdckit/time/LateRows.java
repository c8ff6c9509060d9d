package io.cdckit.time;

import io.cdckit.connect.SetupException;
import io.cdckit.internal.Operators;
import io.cdckit.time.internal.Timeline;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;

/**
 * A stream with an {@link EventTime}, parted at the watermark. The source itself drops nothing, so
 * that a replica fed by the same stream stays whole.
 *
 * @param onTime the records ahead of the watermark, and any DDL and marks
 * @param late the rows behind it, such as an update of an old order, and those with no time
 * @param <T> the type of the records
 */
public record LateRows<T>(DataStream<T> onTime, DataStream<T> late) {

    /** Parts changes, or records made from them. Call it before any shuffle. */
    public static <T> LateRows<T> split(DataStream<T> stream) {
        OutputTag<T> tag = new OutputTag<>("late-rows", stream.getType());
        SingleOutputStreamOperator<T> parted =
                Operators.chain(stream, new Part<>(tag), stream.getType()).name("late rows");
        return new LateRows<>(parted, parted.getSideOutput(tag));
    }

    private static final class Part<T> extends ProcessFunction<T, T> {
        private static final long serialVersionUID = 1L;

        private final OutputTag<T> late;

        Part(OutputTag<T> late) {
            this.late = late;
        }

        @Override
        public void processElement(T record, Context context, Collector<T> out) {
            Long time = context.timestamp();
            if (time == null || time == Long.MIN_VALUE) {
                throw new SetupException("LateRows needs a source with an eventTime(..).");
            }
            long watermark = Math.max(Timeline.DAWN, context.timerService().currentWatermark());
            if (time <= watermark && time != Timeline.NOT_A_ROW) {
                context.output(late, record);
            } else {
                out.collect(record);
            }
        }
    }
}
