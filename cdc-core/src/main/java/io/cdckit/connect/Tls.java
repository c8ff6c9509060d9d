package io.cdckit.connect;

import static com.google.common.base.Preconditions.checkArgument;

import io.cdckit.internal.NearMatch;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How every connection to a {@link Database} is encrypted, the binlog stream included.
 *
 * @param mode what is demanded of the server
 * @param caFile a PEM file of the authorities to trust, on each machine that connects; null for the
 *     JVM's own
 */
public record Tls(Mode mode, @Nullable String caFile) implements Serializable {

    /** What is demanded of the server. The names are MySQL's. */
    public enum Mode {
        DISABLED,
        PREFERRED,
        REQUIRED,
        VERIFY_CA,
        VERIFY_IDENTITY;

        /** Reads a mode in MySQL's or PostgreSQL's spelling, in any letter case. */
        public static Mode parse(String text) {
            return switch (text.toLowerCase(Locale.ROOT).replaceAll("[\\s_-]", "")) {
                case "disabled", "disable", "off", "false" -> DISABLED;
                case "preferred", "prefer", "allow" -> PREFERRED;
                case "required", "require", "on", "true" -> REQUIRED;
                case "verifyca" -> VERIFY_CA;
                case "verifyidentity", "verifyfull" -> VERIFY_IDENTITY;
                default ->
                        throw new IllegalArgumentException(
                                "'%s' is not a TLS mode. %s"
                                        .formatted(text, NearMatch.hint(text, NAMES)));
            };
        }

        /** Whether the server's certificate is checked. */
        public boolean verifies() {
            return this == VERIFY_CA || this == VERIFY_IDENTITY;
        }
    }

    private static final List<String> NAMES =
            List.of("disabled", "preferred", "required", "verify-ca", "verify-identity");

    public Tls {
        checkArgument(
                caFile == null || mode.verifies(),
                "TLS mode %s checks no certificate, so the CA file would be ignored. Use verify-ca"
                        + " or verify-identity.",
                mode);
    }

    /** No encryption. */
    public static Tls disabled() {
        return new Tls(Mode.DISABLED, null);
    }

    /** Encryption if the server offers it. This is the default. */
    public static Tls preferred() {
        return new Tls(Mode.PREFERRED, null);
    }

    /** Encryption, with any certificate. */
    public static Tls required() {
        return new Tls(Mode.REQUIRED, null);
    }

    /** Encryption, with a certificate signed by an authority in this PEM file. */
    public static Tls verifyCa(Path caFile) {
        return new Tls(Mode.VERIFY_CA, caFile.toString());
    }

    /** Like {@link #verifyCa}, and the certificate must name the host in the URL. */
    public static Tls verifyIdentity(Path caFile) {
        return new Tls(Mode.VERIFY_IDENTITY, caFile.toString());
    }

    /** Like {@link #verifyIdentity(Path)}, trusting the JVM's authorities. */
    public static Tls verifyIdentity() {
        return new Tls(Mode.VERIFY_IDENTITY, null);
    }
}
