package io.cdckit.connect;

import static com.google.common.base.Preconditions.checkArgument;

import java.io.Serializable;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The replica ids under which a source reads the binlog: reader {@code n} takes {@code first + n}.
 * MySQL disconnects a replica when another arrives with its id.
 *
 * @param first the lowest id
 * @param last the highest id
 */
public record ServerIds(int first, int last) implements Serializable {
    private static final Pattern RANGE =
            Pattern.compile("(\\d{1,10})(?:\\s*(?:[-–~:]|\\.\\.)\\s*(\\d{1,10}))?");
    private static final int MOST_READERS = 1 << 15;

    public ServerIds {
        checkArgument(
                first > 0 && last >= first,
                "Server ids are a rising range from 1 to 2147483647, such as 5400-5407");
    }

    /** Reads one id, or a range such as {@code 5400-5407}. */
    public static ServerIds parse(String text) {
        Matcher range = RANGE.matcher(text.strip());
        checkArgument(range.matches(), "'%s' is not a range of server ids, as 5400-5407 is", text);
        int first = id(range.group(1));
        return new ServerIds(first, range.group(2) == null ? first : id(range.group(2)));
    }

    private static int id(String digits) {
        long id = Long.parseLong(digits);
        return id > Integer.MAX_VALUE ? 0 : (int) id;
    }

    /** A range for any parallelism, at a random place far above the ids people choose. */
    public static ServerIds random() {
        int first = ThreadLocalRandom.current().nextInt(1 << 28, Integer.MAX_VALUE - MOST_READERS);
        return new ServerIds(first, first + MOST_READERS - 1);
    }

    /** The number of ids. */
    public int size() {
        return last - first + 1;
    }

    /** The id of a reader. */
    public int of(int subtask) {
        if (subtask >= size()) {
            throw new SetupException(
                    "The server ids %s are too few for reader number %d. Give one for each reader."
                            .formatted(this, subtask + 1));
        }
        return first + subtask;
    }

    @Override
    public String toString() {
        return first == last ? Integer.toString(first) : first + "-" + last;
    }
}
