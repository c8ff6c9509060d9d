package io.cdckit.sinks.internal.jdbc;

import java.sql.SQLDataException;

/** A value that the sink itself knows the target would alter. The message quotes no value. */
public final class BadValue extends SQLDataException {
    private static final long serialVersionUID = 1L;

    public BadValue(String reason, String sqlState) {
        super(reason, sqlState);
    }
}
