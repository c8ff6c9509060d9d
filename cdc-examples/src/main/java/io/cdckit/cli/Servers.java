package io.cdckit.cli;

import io.cdckit.connect.Database;
import io.cdckit.connect.Tls;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** What the options of a source and of a target have in common. */
final class Servers {
    private Servers() {}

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
        Tls.Mode mode = tls == null ? implied : Tls.Mode.parse(tls);
        return database.tls(
                new Tls(
                        mode,
                        ca != null
                                ? ca.toString()
                                : mode.verifies() ? database.tls().caFile() : null));
    }
}
