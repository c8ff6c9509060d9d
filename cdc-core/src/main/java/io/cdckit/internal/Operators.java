package io.cdckit.internal;

import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.functions.ProcessFunction;

/** Adds operators to a stream whose order matters. */
public final class Operators {
    private Operators() {}

    /** Processes a stream at its own parallelism, so that Flink does not rebalance it. */
    public static <I, T> SingleOutputStreamOperator<T> chain(
            DataStream<I> input, ProcessFunction<I, T> function, TypeInformation<T> type) {
        SingleOutputStreamOperator<T> output = input.process(function, type);
        output.getTransformation()
                .setParallelism(
                        input.getParallelism(),
                        input.getTransformation().isParallelismConfigured());
        return output;
    }
}
