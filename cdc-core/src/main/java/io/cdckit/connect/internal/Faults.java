package io.cdckit.connect.internal;

import com.google.common.base.Throwables;
import io.cdckit.connect.Database;
import io.cdckit.connect.SetupException;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Tells the faults of a source that a restart cannot cure from those that it can. */
public final class Faults {
    /** How to go on when the log that a job needs is gone. */
    public static final String PURGED_FIX =
            "Start afresh, with no state, in start mode 'initial', and raise"
                    + " binlog_expire_logs_seconds above the longest time the job may be down.";

    /** The binlog client and the connector pass on MySQL's text, and not always its code. */
    private record Known(Pattern message, String fix) {
        Known(String message, String fix) {
            this(Pattern.compile(message), fix);
        }
    }

    private static final List<Known> KNOWN =
            List.of(
                    new Known(
                            "Access denied; you need|command denied to user"
                                    + "|Access denied for user .* to database",
                            "The account needs SELECT on the tables, and REPLICATION SLAVE and"
                                    + " REPLICATION CLIENT on *.*."),
                    new Known(
                            "Access denied for user|is not allowed to connect to this MySQL"
                                    + "|password has expired",
                            "Check the user, the password and the hosts the account may come from."
                                    + " An account with REQUIRE SSL needs TLS left on."),
                    new Known("^Unknown database", "Correct the database in the URL, or leave it out."),
                    new Known(
                            "insecure transport are prohibited",
                            "Leave TLS on: the server has require_secure_transport."),
                    new Known(
                            "SSL Connection required, but not|server does not support SSL",
                            "Give the server a certificate, or use TLS mode 'preferred'."),
                    new Known(
                            "identity was not confirmed|identity verification failed",
                            "Connect by a host name that the server's certificate holds."),
                    new Known(
                            "with the same server_uuid/server_id",
                            "Another job or replica uses this server id. Give this source a range of"
                                    + " its own, or none."),
                    new Known(
                            "no longer available on the server|Could not find first log file"
                                    + "|purged (required )?binary logs",
                            PURGED_FIX),
                    new Known(
                            "not using binary logging|Binary log is not open",
                            "Start the server with log_bin on."),
                    new Known(
                            "^No matched tables found",
                            "Check the table pattern's letter case and the SELECT grant."));

    private Faults() {}

    /** The set-up fault behind a failure, if it is one. */
    public static Optional<SetupException> setupFault(Database database, Throwable failure) {
        List<Throwable> chain = Throwables.getCausalChain(failure);
        for (int i = chain.size() - 1; i >= 0; i--) {
            if (chain.get(i) instanceof SetupException known) {
                return Optional.of(known);
            }
        }
        for (int i = chain.size() - 1; i >= 0; i--) {
            Throwable cause = chain.get(i);
            String message = String.valueOf(cause.getMessage());
            Optional<String> fix =
                    KNOWN.stream()
                            .filter(known -> known.message.matcher(message).find())
                            .map(Known::fix)
                            .findFirst();
            if (fix.isEmpty() && cause instanceof CertificateException) {
                fix = Optional.of("Name the CA file that signed the server's certificate.");
            }
            if (fix.isPresent()) {
                return Optional.of(new SetupException(sentence(database, message, fix.get()), failure));
            }
        }
        return Optional.empty();
    }

    /** A failed query or connection, in words: a {@link SetupException} if it is one. */
    public static RuntimeException explain(Database database, SQLException failure) {
        Optional<SetupException> fault = setupFault(database, failure);
        if (fault.isPresent()) {
            return fault.get();
        }
        boolean unreachable = String.valueOf(failure.getSQLState()).startsWith("08");
        Throwable root = Throwables.getRootCause(failure);
        return new IllegalStateException(
                unreachable
                        ? sentence(
                                database,
                                "no connection (" + root + ")",
                                "Check the host and port, and that the server runs.")
                        : sentence(database, String.valueOf(failure.getMessage()), ""),
                failure);
    }

    private static String sentence(Database database, String found, String fix) {
        return "%s: %s. %s".formatted(database, found.replaceFirst("\\.?\\s*$", ""), fix).strip();
    }
}
