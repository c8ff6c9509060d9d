package io.cdckit.connect.internal;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import io.cdckit.connect.Database;
import io.cdckit.connect.SetupException;
import io.cdckit.format.ConversionException;
import java.io.IOException;
import java.net.UnknownHostException;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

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

    private static final Logger LOG = LoggerFactory.getLogger(Faults.class);
    private static final Pattern DEBEZIUM_READING =
            Pattern.compile("debezium\\.(connector\\.mysql\\.|relational\\.|util\\.ColumnUtils)");
    private static final List<Known> KNOWN =
            List.of(
                    new Known(
                            "Access denied; you need|command denied to user"
                                    + "|Access denied for user .* to database",
                            "The account needs SELECT on the tables, and REPLICATION SLAVE and"
                                    + " REPLICATION CLIENT on *.*."),
                    new Known(
                            "Access denied for user .*using password: NO",
                            "Give the password: the launcher reads CDC_SOURCE_PASSWORD, and a job Database.passwordFromEnv(..)."),
                    new Known(
                            "Access denied for user|is not allowed to connect to this MySQL"
                                    + "|password has expired",
                            "Check the user, the password and the hosts the account may come from."
                                    + " An account with REQUIRE SSL needs TLS left on."),
                    // For an unknown user MySQL picks a plugin at random, and 8.4 has one turned
                    // off.
                    new Known(
                            "Plugin '\\w+' is not loaded",
                            "Check the user: it does not exist, or needs ALTER USER ... IDENTIFIED WITH caching_sha2_password."),
                    new Known(
                            "^Unknown database",
                            "Correct the database in the URL, or leave it out."),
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
                            "^Data row is smaller than a column index",
                            "The connector has met a row from before a change of its table's columns. Start afresh, with no state, or read with MySqlCdc."),
                    new Known(
                            "^No matched tables found",
                            "Check the table pattern's letter case and the SELECT grant."));

    /**
     * A failure in words.
     *
     * @param lasting whether it is a set-up fault
     */
    public record Diagnosis(String found, String fix, boolean lasting) {
        @Override
        public String toString() {
            return found + " " + fix;
        }
    }

    private Faults() {}

    /** What went wrong in talking to a server, and what to do about it. */
    public static Diagnosis diagnose(Database database, Throwable failure) {
        List<Throwable> chain = Lists.reverse(Throwables.getCausalChain(failure));
        for (Throwable cause : chain) {
            String message = String.valueOf(cause.getMessage());
            for (Known known : KNOWN) {
                if (known.message.matcher(message).find()) {
                    return new Diagnosis(found(database, message), known.fix, true);
                }
            }
            if (cause instanceof CertificateException
                    || cause instanceof CertPathValidatorException) {
                return new Diagnosis(
                        found(database, "the certificate is not trusted (" + message + ")"),
                        "Name the CA file that signed the server's certificate.",
                        true);
            }
        }
        if (chain.get(0) instanceof LinkageError clash) {
            return new Diagnosis(
                    "Two jars on the class path do not fit: " + clash + ".",
                    "Import cdc-bom, and remove the older jar that has this class.",
                    true);
        }
        if (isRefusedByDebezium(chain.get(0))) {
            return new Diagnosis(
                    found(
                            database,
                            "the connector cannot read a captured table's definition or one of its values"),
                    "Read the table with MySqlCdc.",
                    true);
        }
        if (failure instanceof SQLException sql
                && String.valueOf(sql.getSQLState()).startsWith("08")) {
            return new Diagnosis(
                    found(database, "no connection (" + reason(chain.get(0)) + ")"),
                    "Check the host and port, and that the server runs.",
                    false);
        }
        return new Diagnosis(
                found(database, String.valueOf(failure.getMessage())),
                "Mend that and try again.",
                false);
    }

    /** The set-up fault behind a failure, if it is one. */
    public static Optional<SetupException> setupFault(Database database, Throwable failure) {
        for (Throwable cause : Throwables.getCausalChain(failure)) {
            if (cause instanceof SetupException known) {
                return Optional.of(known);
            } else if (cause instanceof ConversionException) {
                return Optional.of(new SetupException(String.valueOf(cause.getMessage()), cause));
            }
        }
        return Optional.of(diagnose(database, failure))
                .filter(Diagnosis::lasting)
                .map(diagnosis -> new SetupException(diagnosis.toString(), failure));
    }

    /** What a reader should throw for a failure. One that a restart may cure is logged. */
    static Exception ofReader(Database database, Exception failure) {
        Optional<SetupException> lasting = setupFault(database, failure);
        if (lasting.isPresent()) {
            return lasting.get();
        }
        Throwable root = Throwables.getRootCause(failure);
        // Other messages, such as Debezium's, can quote a row.
        LOG.warn(
                "Reading from {} failed: {}",
                database,
                root instanceof IOException ? root.toString() : root.getClass().getName());
        return failure;
    }

    /** A failed query or connection, in words: a {@link SetupException} if it is one. */
    public static RuntimeException explain(Database database, SQLException failure) {
        Diagnosis diagnosis = diagnose(database, failure);
        return diagnosis.lasting
                ? new SetupException(diagnosis.toString(), failure)
                : new IllegalStateException(diagnosis.toString(), failure);
    }

    /** It would refuse the same input after a restart. */
    private static boolean isRefusedByDebezium(Throwable root) {
        return root instanceof IllegalArgumentException
                && Arrays.stream(root.getStackTrace())
                        .anyMatch(frame -> DEBEZIUM_READING.matcher(frame.getClassName()).find());
    }

    private static String reason(Throwable root) {
        if (root instanceof UnknownHostException) {
            return "the host's name is not known";
        }
        return root.getMessage() == null ? root.toString() : root.getMessage();
    }

    private static String found(Database database, String message) {
        return database + ": " + message.strip().replaceFirst("\\.$", "") + ".";
    }
}
