package io.cdckit.connect;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import java.io.Serializable;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A JDBC URL taken apart. No message here quotes the URL, since it may hold a password.
 *
 * @param options the query's parameters, with a leading {@code user:password@} among them
 */
record JdbcUrl(String scheme, String hosts, String database, Map<String, String> options)
        implements Serializable {

    private static final String FORM =
            "Write jdbc:mysql://host:3306 or jdbc:postgresql://host:5432/database";
    private static final String ENCODE = FORM + ", and percent-encode a password in it";
    private static final Pattern PARTS =
            Pattern.compile(
                    "(?is)(?:jdbc:)?(mysql|postgres(?:ql)?)(?:\\+\\w+)?://(?:([^:/?@]*)(?::([^?]*))?@)?"
                            + "([\\p{L}\\w.,:%\\[\\]-]+)(?:/([^?;&=]*))?(?:\\?(.*))?");

    static JdbcUrl parse(String text) {
        Matcher parts = PARTS.matcher(text.strip());
        checkArgument(parts.matches(), "The database URL is not understood. %s", FORM);
        Map<String, String> options = new LinkedHashMap<>();
        if (parts.group(2) != null) {
            options.put("user", decode(parts.group(2).replace("+", "%2B")));
        }
        if (parts.group(3) != null) {
            options.put("password", decode(parts.group(3).replace("+", "%2B")));
        }
        String query = parts.group(6) == null ? "" : parts.group(6);
        for (String option : Splitter.on('&').omitEmptyStrings().split(query)) {
            String[] pair = option.split("=", 2);
            // The rest of a password with a question mark in it would pass for an option.
            checkArgument(
                    pair[0].strip().matches("[\\w.-]+"),
                    "An option in the database URL is not valid. %s",
                    ENCODE);
            options.put(pair[0].strip(), pair.length == 2 ? decode(pair[1]) : "");
        }
        JdbcUrl url =
                new JdbcUrl(
                        parts.group(1).equalsIgnoreCase("mysql") ? "mysql" : "postgresql",
                        parts.group(4),
                        parts.group(5) == null ? "" : parts.group(5),
                        options);
        checkArgument(
                url.hosts.matches("((\\[[^]]+]|[^:,]+)(:\\d{1,5})?(,|$))+") && url.hasValidPort(),
                "The host or port in the database URL is not valid. %s",
                ENCODE);
        return url;
    }

    private boolean hasValidPort() {
        try {
            return firstHost().getPort() > 0;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    static String decode(String text) {
        return URLDecoder.decode(text.replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8);
    }

    HostAndPort firstHost() {
        return HostAndPort.fromString(hosts.split(",", 2)[0])
                .withDefaultPort(scheme.equals("mysql") ? 3306 : 5432);
    }

    /** The URL with no option that is a password. */
    @Override
    public String toString() {
        String query =
                options.entrySet().stream()
                        .filter(e -> !e.getKey().toLowerCase(Locale.ROOT).matches(".*(pass|pwd).*"))
                        .map(e -> e.getKey() + "=" + URLEncoder.encode(e.getValue(), UTF_8))
                        .collect(Collectors.joining("&"));
        boolean slash = !database.isEmpty() || !scheme.equals("mysql");
        return "jdbc:%s://%s%s%s"
                .formatted(
                        scheme,
                        hosts,
                        slash ? "/" + database : "",
                        query.isEmpty() ? "" : "?" + query);
    }
}
