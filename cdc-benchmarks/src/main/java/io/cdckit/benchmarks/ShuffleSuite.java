package io.cdckit.benchmarks;

import static io.cdckit.benchmarks.RecordSuite.label;

import io.cdckit.benchmarks.records.Carrier;
import io.cdckit.benchmarks.records.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The model through {@code keyBy}, and then into RocksDB state, beside what Flink carries best. */
final class ShuffleSuite implements Suite {
    private static final List<Shape> SHAPES =
            List.of(Shape.DELETE_8_MIXED, Shape.INSERT_12, Shape.INSERT_60_MIXED);

    @Override
    public List<String> names() {
        return Stream.of(Carrier.Use.values()).map(RecordSuite::label).toList();
    }

    @Override
    public void run(Run run) throws Exception {
        RecordSuite.capture();
        for (Carrier.Use use : Carrier.Use.values()) {
            String name = label(use);
            if (!run.wants(name)) {
                continue;
            }
            run.print("%s: records a second through a job, and the bytes of one", name);
            List<Carrier.Figures> rowData = time(run, use, Carrier.ROW_DATA);
            List<Carrier.Figures> pojo = time(run, use, Carrier.POJO);
            List<Carrier.Figures> model = time(run, use, Carrier.MODEL);
            List<Double> ratios = new ArrayList<>();
            for (int i = 0; i < SHAPES.size(); i++) {
                ratios.add(
                        model.get(i).perSecond()
                                / Math.max(rowData.get(i).perSecond(), pojo.get(i).perSecond()));
            }
            run.ratio(name, RecordSuite.geometricMean(ratios));
        }
    }

    private static List<Carrier.Figures> time(Run run, Carrier.Use use, Carrier carrier)
            throws Exception {
        List<Carrier.Figures> figures =
                Fork.run(
                        () -> {
                            List<Carrier.Figures> all = new ArrayList<>();
                            for (Shape shape : SHAPES) {
                                all.add(
                                        carrier.time(
                                                Throughput.environment(),
                                                shape,
                                                use,
                                                all.isEmpty()));
                            }
                            return all;
                        });
        for (int i = 0; i < SHAPES.size(); i++) {
            run.print(
                    "  %-18s %-10s %,10.0f records/s %,7d B",
                    label(SHAPES.get(i)),
                    label(carrier),
                    figures.get(i).perSecond(),
                    figures.get(i).bytes());
        }
        return figures;
    }
}
