package io.cdckit.internal;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.Versioned;
import com.fasterxml.jackson.databind.cfg.PackageVersion;
import io.cdckit.connect.SetupException;
import java.security.CodeSource;
import java.util.List;

/** Names the jars of a class path on which the library cannot work. */
public final class Jars {
    /** Jackson 2.16 is the first whose limit on the length of a name can be lifted. */
    private static final int OLDEST_JACKSON = 16;

    private Jars() {}

    /** Refuses an older Jackson, which would fail on a worker with a linkage error. */
    public static void refuseOldJackson() {
        for (Versioned part : List.of(new JsonFactory(), new PackageVersion())) {
            if (part.version().getMinorVersion() < OLDEST_JACKSON) {
                throw clash(
                        part.getClass(),
                        Jars.class,
                        "CDC Kit needs Jackson 2."
                                + OLDEST_JACKSON
                                + " or later. Import a later jackson-bom, or under Spring Boot set"
                                + " the property jackson-bom.version.");
            }
        }
    }

    /** The failure that says why the jars of these two classes do not go together. */
    public static SetupException clash(Class<?> first, Class<?> second, String reason) {
        return new SetupException(name(first) + " clashes with " + name(second) + ": " + reason);
    }

    /** The name of a class's jar, or of the inner one if a Spring Boot jar holds it. */
    public static String name(Class<?> type) {
        CodeSource source = type.getProtectionDomain().getCodeSource();
        return source == null || source.getLocation() == null
                ? "the jar of " + type.getName()
                : source.getLocation().toString().replaceFirst(".*/([^/]+\\.jar)(!/)?$", "$1");
    }
}
