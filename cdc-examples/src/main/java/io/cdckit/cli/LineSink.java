package io.cdckit.cli;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.runtime.throwable.ThrowableAnnotation;
import org.apache.flink.runtime.throwable.ThrowableType;

/** Writes whole lines to standard output, many at a time, and none more than a moment late. */
final class LineSink implements Sink<byte[]> {
    private static final long serialVersionUID = 1L;
    private static final int BUFFER_BYTES = 1 << 16;
    private static final long LINGER_MILLIS = 20;

    /** Whoever read the output, such as {@code head}, has gone. */
    @ThrowableAnnotation(ThrowableType.NonRecoverableError)
    static final class Closed extends IOException {
        private static final long serialVersionUID = 1L;
    }

    @Override
    public SinkWriter<byte[]> createWriter(WriterInitContext context) {
        ProcessingTimeService timers = context.getProcessingTimeService();
        ByteArrayOutputStream lines = new ByteArrayOutputStream(BUFFER_BYTES);
        return new SinkWriter<>() {
            @Override
            public void write(byte[] line, Context ignored) throws IOException {
                if (lines.size() == 0) {
                    timers.registerTimer(
                            timers.getCurrentProcessingTime() + LINGER_MILLIS, now -> flush(false));
                }
                lines.writeBytes(line);
                lines.write('\n');
                if (lines.size() >= BUFFER_BYTES) {
                    flush(false);
                }
            }

            @Override
            public void flush(boolean endOfInput) throws IOException {
                lines.writeTo(System.out);
                lines.reset();
                if (System.out.checkError()) {
                    throw new Closed();
                }
            }

            @Override
            public void close() {}
        };
    }
}
