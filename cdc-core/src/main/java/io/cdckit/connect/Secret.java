package io.cdckit.connect;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;

/** A password or key, or the place where each process that needs it finds it. Immutable. */
public final class Secret implements Serializable {
    private static final long serialVersionUID = 1L;

    private enum Kind {
        LITERAL,
        VARIABLE,
        FILE
    }

    private final Kind kind;
    private final String text;

    private Secret(Kind kind, String text) {
        this.kind = kind;
        this.text = requireNonNull(text, "A secret cannot be null");
    }

    /** The value itself, which then travels in the job graph. */
    public static Secret of(String value) {
        return new Secret(Kind.LITERAL, value);
    }

    /** The value of an environment variable of the process that uses the secret. */
    public static Secret fromEnv(String variable) {
        return new Secret(Kind.VARIABLE, variable.strip());
    }

    /** The UTF-8 text of a file on the machine that uses the secret, less its last line break. */
    public static Secret fromFile(Path file) {
        return new Secret(Kind.FILE, file.toString());
    }

    /**
     * Reads the value, anew on each call.
     *
     * @throws SetupException if the variable or file is missing here
     */
    public String resolve() {
        return switch (kind) {
            case LITERAL -> text;
            case VARIABLE -> variable();
            case FILE -> file();
        };
    }

    private String variable() {
        String value = System.getenv(text);
        if (value == null) {
            throw new SetupException(
                    "The environment variable "
                            + text
                            + " is not set. Set it for the client, the JobManager and every"
                            + " TaskManager.");
        }
        return value;
    }

    private String file() {
        try {
            return Files.readString(Path.of(text)).replaceFirst("\\r?\\n\\z", "");
        } catch (IOException e) {
            throw new SetupException(
                    "The secret file %s cannot be read (%s). Put it where the client, the"
                                    .formatted(text, e.getClass().getSimpleName())
                            + " JobManager and every TaskManager can read it.");
        }
    }

    /** Where the secret is, and never its value. */
    @Override
    public String toString() {
        return switch (kind) {
            case LITERAL -> "***";
            case VARIABLE -> "$" + text;
            case FILE -> "file " + text;
        };
    }
}
