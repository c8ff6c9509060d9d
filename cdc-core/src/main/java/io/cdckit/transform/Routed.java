package io.cdckit.transform;

import io.cdckit.format.ConversionFailure;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;

/**
 * The records that were converted, and the changes that could not be. Give the failures a sink:
 * otherwise they leave only a count and a line in the log.
 */
public record Routed<T>(
        SingleOutputStreamOperator<T> records, DataStream<ConversionFailure> failures) {}
