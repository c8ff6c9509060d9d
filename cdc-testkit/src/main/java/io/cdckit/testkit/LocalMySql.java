package io.cdckit.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A real MySQL. The kit runs the {@code mysqld} on the PATH, or else installs 8.4 from conda-forge
 * into the user's cache. Its servers have the binlog and GTIDs on, utf8mb4, and the zone +08:00.
 */
public final class LocalMySql extends LocalServer {
    private static final String USUAL_VERSION = "8.4.2";
    private static final Supplier<LocalMySql> SHARED =
            Suppliers.memoize(() -> find(System.getenv()));
    private static final String OTHER_WAYS =
            """
            No MySQL was found. Do one of these:
              - Put micromamba, mamba or conda on the PATH, and MySQL is installed for you.
              - Install MySQL 8 or later, and put its mysqld on the PATH.
              - Start a server and name it (with CDC_MYSQL_USER and CDC_MYSQL_PASSWORD if need be):
                  docker run -d -p 127.0.0.1:3306:3306 -e MYSQL_ALLOW_EMPTY_PASSWORD=1 mysql:8.4 \
            --default-time-zone=+08:00 --gtid-mode=ON --enforce-gtid-consistency=ON
                  export CDC_MYSQL_URL=jdbc:mysql://127.0.0.1:3306
                Tests that restart a server or change its options still need a mysqld.""";

    private LocalMySql(Address address, @Nullable ServerProcess process, List<String> command) {
        super(address, process, command);
    }

    /**
     * One server for the whole JVM: the one that {@code CDC_MYSQL_URL}, {@code CDC_MYSQL_USER} and
     * {@code CDC_MYSQL_PASSWORD} name, or else one started on first use. Do not close it.
     */
    public static LocalMySql shared() {
        return SHARED.get();
    }

    static LocalMySql find(Map<String, String> environment) {
        Address named = Address.named(environment, "CDC_MYSQL", 3306, "root");
        return named != null
                ? new LocalMySql(named, null, List.of())
                : start(environment, null, List.of());
    }

    /**
     * Starts a server of the caller's own. Options such as {@code --gtid-mode=OFF} win over the
     * kit's.
     */
    public static LocalMySql start(String... options) {
        return start(System.getenv(), null, List.of(options));
    }

    /** Like {@link #start}, with a version from conda-forge, such as {@code 8.0.33}. */
    public static LocalMySql startVersion(String version, String... options) {
        return start(System.getenv(), version, List.of(options));
    }

    private static LocalMySql start(
            Map<String, String> environment, @Nullable String version, List<String> options) {
        try {
            Programs programs = new Programs(environment);
            List<String> base =
                    List.of(
                            program(programs, version).toString(),
                            "--no-defaults",
                            "--user=" + System.getProperty("user.name"),
                            "--character-set-server=utf8mb4",
                            "--innodb-redo-log-capacity=32M",
                            "--innodb-doublewrite=OFF",
                            "--innodb-flush-method=nosync");
            Path template = template(programs, base, options);
            ServerProcess process = new ServerProcess("mysql");
            Path data = process.directory().resolve("data");
            copy(template, data);
            List<String> command = new ArrayList<>(base);
            command.addAll(
                    List.of(
                            "--datadir=" + data,
                            "--tmpdir=" + process.directory(),
                            "--port=" + process.port(),
                            "--bind-address=127.0.0.1",
                            "--socket=mysql.sock",
                            "--mysqlx=OFF",
                            "--server-id=" + process.port(),
                            "--log-bin=binlog",
                            "--gtid-mode=ON",
                            "--enforce-gtid-consistency=ON",
                            "--sync-binlog=0",
                            "--innodb-flush-log-at-trx-commit=2",
                            "--default-time-zone=+08:00"));
            command.addAll(options);
            LocalMySql server =
                    new LocalMySql(
                            new Address("mysql", "127.0.0.1", process.port(), "", "root", ""),
                            process,
                            command);
            server.restart();
            return server;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path program(Programs programs, @Nullable String version) throws IOException {
        Optional<Path> found = version == null ? programs.onPath("mysqld") : Optional.empty();
        if (found.isPresent() && !versionText(found.get().toString()).contains("MariaDB")) {
            return found.get();
        }
        return programs.installed(
                        programs.userCache(),
                        "mysql-server",
                        version == null ? USUAL_VERSION : version,
                        OTHER_WAYS)
                .resolve("mysqld");
    }

    private static String versionText(String mysqld) throws IOException {
        return Programs.run(List.of(mysqld, "--no-defaults", "--version"));
    }

    /** An initialized data directory. Copying one takes a fraction of the time of making one. */
    private static Path template(Programs programs, List<String> base, List<String> options)
            throws IOException {
        List<String> command = new ArrayList<>(base);
        options.stream()
                .filter(option -> option.matches("--lower.case.table.names.*"))
                .forEach(command::add);
        String key =
                Hashing.farmHashFingerprint64()
                        .hashString(versionText(base.get(0)) + command, UTF_8)
                        .toString();
        return Programs.once(
                programs.userCache().resolve("mysql-data-" + key),
                directory -> {
                    command.addAll(List.of("--initialize-insecure", "--datadir=" + directory));
                    Programs.run(command);
                    Files.delete(
                            directory.resolve("auto.cnf")); // each copy makes its own server_uuid
                });
    }

    private static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.toList()) {
                Files.copy(file, to.resolve(from.relativize(file)));
            }
        }
    }

    /** The data directory, which holds the binlog files and {@code ca.pem}. */
    public Path dataDirectory() {
        return owned().directory().resolve("data");
    }

    @Override
    String defaultDatabase() {
        return "";
    }

    @Override
    String stopSignal() {
        return "TERM";
    }

    @Override
    String dropStatement(String database) {
        return "SET foreign_key_checks = 0; DROP DATABASE IF EXISTS " + database;
    }

    @Override
    Properties scriptProperties() {
        Properties properties = new Properties();
        properties.setProperty("allowMultiQueries", "true");
        properties.setProperty("characterEncoding", "UTF-8");
        properties.setProperty("jdbcCompliantTruncation", "false");
        properties.setProperty("tinyInt1isBit", "false");
        properties.setProperty("yearIsDateType", "false");
        return properties;
    }
}
