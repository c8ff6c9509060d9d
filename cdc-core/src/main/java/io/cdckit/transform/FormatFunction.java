package io.cdckit.transform;

import io.cdckit.format.ChangeFormat;
import io.cdckit.format.ConversionException;
import io.cdckit.format.ConversionFailure;
import io.cdckit.model.DataChangeInfo;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.SimpleCounter;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a format, with or without a transform before it, as a Flink operator. */
class FormatFunction<T> extends ProcessFunction<DataChangeInfo, T> {
    static final OutputTag<ConversionFailure> FAILURES =
            new OutputTag<>("conversion-failures", TypeInformation.of(ConversionFailure.class));

    private static final long serialVersionUID = 1L;
    private static final Logger LOG = LoggerFactory.getLogger(Changes.class);

    private final ChangeFormat<T> format;
    private final boolean routes;
    private transient Counter failures = new SimpleCounter();

    FormatFunction(ChangeFormat<T> format, boolean routes) {
        this.format = format;
        this.routes = routes;
    }

    @Override
    public void open(OpenContext context) {
        failures = getRuntimeContext().getMetricGroup().counter("conversionFailures");
    }

    @Override
    public void processElement(DataChangeInfo change, Context context, Collector<T> out) {
        try {
            format.format(change, out);
        } catch (ConversionException e) {
            ConversionException placed = e.at(change.position());
            if (!routes) {
                throw placed;
            }
            failures.inc();
            if (Long.bitCount(failures.getCount()) == 1) {
                LOG.warn("{} Routed so far: {}", placed.getMessage(), failures.getCount());
            }
            context.output(FAILURES, placed.toFailure(change));
        }
    }
}
