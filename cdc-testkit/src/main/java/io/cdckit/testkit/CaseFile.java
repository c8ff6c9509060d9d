package io.cdckit.testkit;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * An SQL file with a {@code -- before} section, to run before a job starts, and a {@code -- live}
 * section, to run once it streams. Files are in {@code cases/}, under the directory that the system
 * property {@code cdckit.root} names, or else under the parent of the working directory.
 */
public record CaseFile(String name, String before, String live) {
    private static final Pattern SECTION =
            Pattern.compile("^-- (before|live)[ \\t]*$", Pattern.MULTILINE);

    /** The case in the file of this name, without {@code .sql}. */
    public static CaseFile named(String name) {
        try {
            String[] parts =
                    SECTION.split(Files.readString(directory().resolve(name + ".sql")), -1);
            checkArgument(
                    parts.length == 3,
                    "%s.sql needs a '-- before' line and then a '-- live' line",
                    name);
            return new CaseFile(name, parts[1], parts[2]);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Every case, by name. */
    public static List<CaseFile> all() {
        try (Stream<Path> files = Files.list(directory())) {
            return files.filter(file -> MoreFiles.getFileExtension(file).equals("sql"))
                    .map(MoreFiles::getNameWithoutExtension)
                    .sorted()
                    .map(CaseFile::named)
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path directory() {
        return Path.of(System.getProperty("cdckit.root", ".."), "cases");
    }

    @Override
    public String toString() {
        return name;
    }
}
