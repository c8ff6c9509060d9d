package io.cdckit.format;

import io.cdckit.format.internal.JavaValues;
import io.cdckit.format.internal.JavaValues.DoesNotFit;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** Prints well-known binary as text, spaced as Maxwell does: {@code POINT (3 2)}. */
final class WellKnownText {
    private static final List<String> NAMES =
            List.of(
                    "POINT",
                    "LINESTRING",
                    "POLYGON",
                    "MULTIPOINT",
                    "MULTILINESTRING",
                    "MULTIPOLYGON",
                    "GEOMETRYCOLLECTION");

    private static final int DEEPEST = 100;

    private final ByteBuffer in;
    private final StringBuilder out = new StringBuilder();

    private WellKnownText(byte[] wkb) {
        in = ByteBuffer.wrap(wkb);
    }

    static String of(byte[] wkb) {
        WellKnownText text = new WellKnownText(wkb);
        text.shape(true, 1);
        return text.out.toString();
    }

    /** The two coordinates of a point. */
    static double[] point(byte[] wkb) {
        WellKnownText text = new WellKnownText(wkb);
        text.header();
        return new double[] {text.in.getDouble(), text.in.getDouble()};
    }

    private String header() {
        in.order(in.get() == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        return NAMES.get(in.getInt() - 1);
    }

    private void shape(boolean named, int depth) {
        if (depth > DEEPEST) {
            throw new DoesNotFit(
                    "The geometry is nested more than "
                            + DEEPEST
                            + " deep: use another format, or drop the column.");
        }
        String name = header();
        if (named) {
            out.append(name).append(' ');
        }
        switch (name) {
            case "POINT" -> list(1, this::coordinates);
            case "LINESTRING" -> line();
            case "POLYGON" -> list(in.getInt(), this::line);
            default -> list(in.getInt(), () -> shape(name.equals("GEOMETRYCOLLECTION"), depth + 1));
        }
    }

    private void line() {
        list(in.getInt(), this::coordinates);
    }

    private void list(int count, Runnable element) {
        for (int i = 0; i < count; i++) {
            out.append(i == 0 ? "(" : ", ");
            element.run();
        }
        out.append(count == 0 ? "EMPTY" : ")");
    }

    private void coordinates() {
        out.append(number()).append(' ').append(number());
    }

    private String number() {
        return JavaValues.decimal(in.getDouble()).stripTrailingZeros().toPlainString();
    }
}
