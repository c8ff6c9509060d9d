package io.cdckit.cli;

import io.cdckit.connect.Database;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name a target server. */
final class TargetOptions {
    @Option(
            names = "--target",
            required = true,
            paramLabel = "URL",
            description =
                    "Required. The MySQL or PostgreSQL server. With no database (on PostgreSQL, no currentSchema) in the URL,"
                            + " tables keep the source's database names. The password is taken from CDC_TARGET_PASSWORD.")
    String url;

    @Option(
            names = "--target-user",
            paramLabel = "NAME",
            description = "The account. Default: root.")
    @Nullable String user;

    @Option(names = "--target-tls", paramLabel = "MODE", description = "As --source-tls.")
    @Nullable String tls;

    @Option(names = "--target-ca", paramLabel = "FILE", description = "As --source-ca.")
    @Nullable Path ca;

    Database database() {
        return Servers.database(url, user, "CDC_TARGET_PASSWORD", tls, ca);
    }
}
