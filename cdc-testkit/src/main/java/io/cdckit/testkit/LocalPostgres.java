package io.cdckit.testkit;

import com.google.common.base.Suppliers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A real PostgreSQL. The kit runs the installation whose {@code initdb} is on the PATH, or else
 * installs one from conda-forge. PostgreSQL refuses to run as root, so root's runs as nobody.
 */
public final class LocalPostgres extends LocalServer {
    private static final Supplier<LocalPostgres> SHARED = Suppliers.memoize(LocalPostgres::find);
    private static final String OTHER_WAYS =
            """
            No PostgreSQL was found. Do one of these:
              - Put micromamba, mamba or conda on the PATH, and PostgreSQL is installed for you.
              - Install PostgreSQL, and put the directory of its initdb on the PATH.
              - Start a server and name it (with CDC_POSTGRES_USER and CDC_POSTGRES_PASSWORD if need be):
                  docker run -d -p 127.0.0.1:5432:5432 -e POSTGRES_HOST_AUTH_METHOD=trust postgres:18
                  export CDC_POSTGRES_URL=jdbc:postgresql://127.0.0.1:5432
                Tests that restart a server or change its options still need an installation.""";

    private LocalPostgres(Address address, @Nullable ServerProcess process, List<String> command) {
        super(address, process, command);
    }

    /**
     * One server for the whole JVM: the one that {@code CDC_POSTGRES_URL}, {@code
     * CDC_POSTGRES_USER} and {@code CDC_POSTGRES_PASSWORD} name, or else one started on first use.
     * Do not close it.
     */
    public static LocalPostgres shared() {
        return SHARED.get();
    }

    private static LocalPostgres find() {
        Address named = Address.named(System.getenv(), "CDC_POSTGRES", 5432, "postgres");
        return named != null ? new LocalPostgres(named, null, List.of()) : start();
    }

    /** Starts a server of the caller's own, with options such as {@code --shared_buffers=1GB}. */
    public static LocalPostgres start(String... options) {
        try {
            boolean root = System.getProperty("user.name").equals("root");
            Path bin = programs(root);
            ServerProcess process = new ServerProcess("postgres");
            Path directory = process.directory();
            List<String> command = new ArrayList<>();
            if (root) {
                Files.setOwner(
                        directory,
                        directory
                                .getFileSystem()
                                .getUserPrincipalLookupService()
                                .lookupPrincipalByName("nobody"));
                command.addAll(
                        List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"));
            }
            String data = directory.resolve("data").toString();
            List<String> initialize = new ArrayList<>(command);
            initialize.addAll(
                    List.of(
                            bin.resolve("initdb").toString(),
                            "-D",
                            data,
                            "--username=postgres",
                            "--auth=trust",
                            "--encoding=UTF8",
                            "--no-locale",
                            "--no-sync"));
            Programs.run(initialize);
            command.addAll(
                    List.of(
                            bin.resolve("postgres").toString(),
                            "-D",
                            data,
                            "--port=" + process.port(),
                            "--listen_addresses=127.0.0.1",
                            "--unix_socket_directories=",
                            "--fsync=off",
                            "--dynamic_shared_memory_type=mmap",
                            "--timezone=America/Sao_Paulo"));
            command.addAll(List.of(options));
            LocalPostgres server =
                    new LocalPostgres(
                            new Address(
                                    "postgresql", "127.0.0.1", process.port(), "", "postgres", ""),
                            process,
                            command);
            server.restart();
            return server;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path programs(boolean root) throws IOException {
        Programs programs = new Programs(System.getenv());
        Optional<Path> initdb = programs.onPath("initdb");
        if (initdb.isPresent()) {
            return initdb.get().toRealPath().resolveSibling("");
        }
        Path cache =
                root
                        ? Path.of("/var/cache/cdc-kit")
                        : programs.userCache(); // nobody cannot read root's home
        return programs.installed(cache, "postgresql", "18", OTHER_WAYS);
    }

    @Override
    String defaultDatabase() {
        return "postgres";
    }

    @Override
    String stopSignal() {
        return "INT";
    }

    @Override
    String dropStatement(String database) {
        return "DROP DATABASE IF EXISTS " + database + " WITH (FORCE)";
    }

    @Override
    Properties scriptProperties() {
        return new Properties();
    }
}
