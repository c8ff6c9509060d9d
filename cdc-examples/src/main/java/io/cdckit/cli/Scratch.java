package io.cdckit.cli;

import com.google.common.base.Suppliers;
import io.cdckit.connect.SetupException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Supplier;
import org.apache.flink.util.FileUtils;

/**
 * This process's temporary directory, deleted when it ends. Flink unpacks 20 MB there on each
 * start, so what a killed process left is deleted by the next.
 */
final class Scratch {
    private static final String PREFIX = "cdc-run-";
    private static final String LOCK = "lock";
    private static final Supplier<Scratch> OWN = Suppliers.memoize(Scratch::create);

    private final Path directory;

    /** Locked for as long as the process lives. */
    private final FileChannel lock;

    private Scratch(Path directory, FileChannel lock) {
        this.directory = directory;
        this.lock = lock;
    }

    static Path directory() {
        return OWN.get().directory;
    }

    private static Scratch create() {
        try {
            Path directory = Files.createTempDirectory(PREFIX);
            deleteAbandoned(directory);
            // Locked before it has its name, so that nobody finds it free.
            Path draft = Files.createFile(directory.resolve("draft"));
            Scratch own = new Scratch(directory, FileChannel.open(draft, StandardOpenOption.WRITE));
            own.lock.lock();
            Files.move(draft, directory.resolve(LOCK));
            Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(directory)));
            return own;
        } catch (IOException e) {
            throw new SetupException(
                    "The temporary directory cannot be written (%s). Name another with".formatted(e)
                            + " CDC_JAVA_OPTS=-Djava.io.tmpdir=DIR.",
                    e);
        }
    }

    private static void deleteAbandoned(Path own) throws IOException {
        try (DirectoryStream<Path> others =
                Files.newDirectoryStream(own.getParent(), PREFIX + "*")) {
            for (Path other : others) {
                if (isAbandoned(other, own)) {
                    delete(other);
                }
            }
        }
    }

    private static boolean isAbandoned(Path other, Path own) {
        try {
            if (!Files.getOwner(other, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(own))) {
                return false;
            }
            try (FileChannel lock =
                    FileChannel.open(other.resolve(LOCK), StandardOpenOption.WRITE)) {
                return lock.tryLock() != null;
            }
        } catch (IOException e) {
            return false; // it is just being made, or deleted
        }
    }

    private static void delete(Path directory) {
        FileUtils.deleteDirectoryQuietly(directory.toFile());
    }
}
