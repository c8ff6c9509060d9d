package io.cdckit.cli;

import static com.google.common.base.Preconditions.checkArgument;

import io.cdckit.connect.Database;
import io.cdckit.connect.TablePattern;
import io.cdckit.ddl.MySqlText;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name a source server and its tables. */
final class SourceOptions {
    /** A glob with no database, which then is the URL's. */
    private static final Pattern UNQUALIFIED = Pattern.compile("(?<=^|,)\\s*+(!?+)([^.,]+)(?=,|$)");

    @Option(
            names = "--source",
            required = true,
            paramLabel = "URL",
            description =
                    "Required. The MySQL server, such as db:3306 or a JDBC URL. The password is taken from"
                            + " CDC_SOURCE_PASSWORD.")
    String url;

    @Option(
            names = "--source-user",
            paramLabel = "NAME",
            description = "The account. Default: root.")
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
            arity = "1..*",
            paramLabel = "GLOBS",
            hideParamSyntax = true,
            description = "Required. Comma-separated globs, such as 'shop.*,!shop.tmp_*'.")
    List<String> tables;

    Database database() {
        boolean bare = !url.contains("://") && !url.strip().regionMatches(true, 0, "jdbc:", 0, 5);
        return Servers.database(
                bare ? "mysql://" + url.strip() : url, user, "CDC_SOURCE_PASSWORD", tls, ca);
    }

    TablePattern tables() {
        String globs = String.join(",", words("--tables", tables));
        String named = database().name();
        if (!named.isEmpty() && !globs.contains("`")) {
            String prefix = Matcher.quoteReplacement(MySqlText.name(named) + ".");
            globs = UNQUALIFIED.matcher(globs).replaceAll("$1" + prefix + "$2");
        }
        return TablePattern.of(globs);
    }

    /**
     * An option's words. A stray URL among them would be quoted, with its password, by a later
     * message.
     */
    static List<String> words(String option, List<String> words) {
        checkArgument(
                words.stream().noneMatch(word -> word.matches("(?is).*(://|:.*@|password=).*")),
                "A URL follows %s. Put --source or --target before it.",
                option);
        return words;
    }
}
