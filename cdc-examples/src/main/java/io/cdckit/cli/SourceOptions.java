package io.cdckit.cli;

import io.cdckit.connect.Database;
import io.cdckit.connect.TablePattern;
import io.cdckit.connect.Tls;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name a source server and its tables. */
final class SourceOptions {
    @Option(
            names = "--source",
            required = true,
            paramLabel = "URL",
            description =
                    "The MySQL server, such as jdbc:mysql://db:3306. The password is taken from"
                            + " CDC_SOURCE_PASSWORD.")
    String url;

    @Option(names = "--source-user", paramLabel = "NAME", description = "Default: root.")
    @Nullable String user;

    @Option(
            names = "--source-tls",
            paramLabel = "MODE",
            description = "disabled, preferred (default), required, verify-ca or verify-identity.")
    @Nullable String tls;

    @Option(
            names = "--source-ca",
            paramLabel = "FILE",
            description = "The PEM file of the authority that signed the server's certificate.")
    @Nullable Path ca;

    @Option(
            names = "--tables",
            required = true,
            paramLabel = "GLOBS",
            description = "Comma-separated globs, such as 'shop.*,!shop.tmp_*'.")
    List<String> tables;

    Database database() {
        return database(url, user, "CDC_SOURCE_PASSWORD", tls, ca);
    }

    TablePattern tables() {
        return TablePattern.of(tables.toArray(String[]::new));
    }

    /** A server from a command's options. What is given beside the URL wins over what is in it. */
    static Database database(
            String url,
            @Nullable String user,
            String passwordVariable,
            @Nullable String tls,
            @Nullable Path ca) {
        Database database = Database.at(url);
        if (user != null) {
            database = database.user(user);
        }
        if (System.getenv(passwordVariable) != null) {
            database = database.passwordFromEnv(passwordVariable);
        }
        if (tls == null && ca == null) {
            return database;
        }
        Tls.Mode inUrl = database.tls().mode();
        Tls.Mode implied = inUrl.verifies() ? inUrl : Tls.Mode.VERIFY_CA;
        return database.tls(
                new Tls(
                        tls == null ? implied : Tls.Mode.parse(tls),
                        ca == null ? null : ca.toString()));
    }
}
