package io.cdckit.source.internal.log;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.UUID;

/** A mutable set of GTIDs, tagged or not. A GTID's origin is {@code uuid} or {@code uuid:tag}. */
public final class GtidSet {
    private static final int UUID_LENGTH = 36;
    private static final long TAGGED_FORMAT = 1L << 56 | 1;

    /** For each origin, the first number of each run to its last. */
    private final Map<String, NavigableMap<Long, long[]>> origins = new TreeMap<>();

    /** The set in MySQL's text. */
    public static GtidSet parse(String text) {
        GtidSet set = new GtidSet();
        for (String entry : text.toLowerCase(Locale.ROOT).replaceAll("\\s", "").split(",")) {
            String[] parts = entry.split(":");
            String origin = parts[0];
            for (int i = 1; i < parts.length; i++) {
                if (Character.isDigit(parts[i].charAt(0))) {
                    String[] ends = parts[i].split("-");
                    set.add(origin, Long.parseLong(ends[0]), Long.parseLong(ends[ends.length - 1]));
                } else {
                    origin = parts[0] + ":" + parts[i];
                }
            }
        }
        return set;
    }

    void add(String origin, long first, long last) {
        NavigableMap<Long, long[]> runs = origins.computeIfAbsent(origin, key -> new TreeMap<>());
        Map.Entry<Long, long[]> below = runs.floorEntry(first);
        long[] end;
        if (below != null && below.getValue()[0] >= first - 1) {
            end = below.getValue();
        } else {
            end = new long[1];
            runs.put(first, end);
        }
        end[0] = Math.max(end[0], last);
        Map.Entry<Long, long[]> above;
        while ((above = runs.higherEntry(first)) != null && above.getKey() - 1 <= end[0]) {
            end[0] = Math.max(end[0], above.getValue()[0]);
            runs.remove(above.getKey());
        }
    }

    boolean contains(String origin, long number) {
        NavigableMap<Long, long[]> runs = origins.get(origin);
        Map.Entry<Long, long[]> run = runs == null ? null : runs.floorEntry(number);
        return run != null && number <= run.getValue()[0];
    }

    /** Adds the set that a previous-GTIDs event holds. */
    void addEncoded(ByteReader in) {
        long head = in.littleEndian(8);
        boolean tagged = head >>> 56 == 1;
        for (long left = tagged ? head << 8 >>> 16 : head; left > 0; left--) {
            String uuid = new UUID(in.bigEndian(8), in.bigEndian(8)).toString();
            String origin = origin(uuid, tagged ? in.text(in.varying()) : "");
            for (long runs = in.littleEndian(8); runs > 0; runs--) {
                add(origin, in.littleEndian(8), in.littleEndian(8) - 1);
            }
        }
    }

    static String origin(String uuid, String tag) {
        return tag.isEmpty() ? uuid : uuid + ":" + tag;
    }

    /** The form that a dump request takes. Servers before 8.3 know only the untagged one. */
    byte[] encode() {
        boolean tagged = origins.keySet().stream().anyMatch(name -> name.length() > UUID_LENGTH);
        int bound = 8 + origins.values().stream().mapToInt(runs -> 64 + 16 * runs.size()).sum();
        ByteBuffer out = ByteBuffer.allocate(bound).order(ByteOrder.LITTLE_ENDIAN);
        out.putLong(tagged ? TAGGED_FORMAT | (long) origins.size() << 8 : origins.size());
        origins.forEach(
                (origin, runs) -> {
                    UUID uuid = UUID.fromString(origin.substring(0, UUID_LENGTH));
                    out.putLong(Long.reverseBytes(uuid.getMostSignificantBits()));
                    out.putLong(Long.reverseBytes(uuid.getLeastSignificantBits()));
                    if (tagged) {
                        String tag = origin.substring(Math.min(origin.length(), UUID_LENGTH + 1));
                        out.put((byte) (tag.length() << 1)).put(tag.getBytes(US_ASCII));
                    }
                    out.putLong(runs.size());
                    runs.forEach((first, last) -> out.putLong(first).putLong(last[0] + 1));
                });
        return new ByteReader(out.array()).bytes(out.position());
    }

    @Override
    public String toString() {
        return origins.entrySet().stream()
                .map(origin -> origin.getKey() + text(origin.getValue()))
                .collect(joining(","));
    }

    private static String text(Map<Long, long[]> runs) {
        StringBuilder text = new StringBuilder();
        runs.forEach(
                (first, last) -> {
                    text.append(':').append(first);
                    if (last[0] != first) {
                        text.append('-').append(last[0]);
                    }
                });
        return text.toString();
    }
}
