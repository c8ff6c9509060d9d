package io.cdckit.benchmarks;

import static io.cdckit.benchmarks.RecordSuite.label;

import io.cdckit.benchmarks.records.Carrier;
import io.cdckit.benchmarks.records.Shape;
import java.util.ArrayList;
import java.util.List;

/** The model through {@code keyBy}, and then into RocksDB state, beside what Flink carries best. */
final class ShuffleSuite implements Suite {
    private static final List<Shape> SHAPES =
            List.of(Shape.DELETE_8_MIXED, Shape.INSERT_12, Shape.INSERT_60_MIXED);

    @Override
    public List<String> names() {
        return List.of("shuffle", "keyed-state");
    }

    @Override
    public void run(Run run) throws Exception {
        RecordSuite.capture();
        for (String name : names().stream().filter(run::wants).toList()) {
            run.print("%s: records a second through a job, and the bytes of one", name);
            List<Carrier.Figures> rowData = time(run, name, Carrier.ROW_DATA);
            List<Carrier.Figures> pojo = time(run, name, Carrier.POJO);
            List<Carrier.Figures> model = time(run, name, Carrier.MODEL);
            List<Double> ratios = new ArrayList<>();
            for (int i = 0; i < SHAPES.size(); i++) {
                ratios.add(
                        model.get(i).perSecond()
                                / Math.max(rowData.get(i).perSecond(), pojo.get(i).perSecond()));
            }
            run.ratio(name, RecordSuite.geometricMean(ratios));
        }
    }

    private static List<Carrier.Figures> time(Run run, String name, Carrier carrier)
            throws Exception {
        boolean stateful = name.equals("keyed-state");
        List<Carrier.Figures> figures =
                Fork.run(
                        () -> {
                            List<Carrier.Figures> all = new ArrayList<>();
                            for (Shape shape : SHAPES) {
                                all.add(
                                        carrier.time(
                                                Throughput.environment(),
                                                shape,
                                                stateful,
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
