package io.cdckit.source.internal.log;

import java.util.Map;

/** A server's collations, by the numbers that the log uses for them. */
public record Collations(Map<Integer, Collation> byId) {

    /** A collation, its character set, and the most bytes that a character takes there. */
    public record Collation(String name, String charset, int widest) {}

    /** The collation with this number. */
    public Collation get(int id) {
        Collation collation = byId.get(id);
        if (collation == null) {
            throw LogFault.damaged("it names collation " + id + ", which the server does not have");
        }
        return collation;
    }
}
