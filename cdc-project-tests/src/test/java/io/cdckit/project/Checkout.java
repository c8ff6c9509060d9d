package io.cdckit.project;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The project's own files. */
final class Checkout {
    static final Path ROOT = Path.of(System.getProperty("cdckit.root", "..")).toAbsolutePath();
    static final Path TARGET = ROOT.resolve("cdc-project-tests/target");

    private Checkout() {}

    /** Returns the entries of a directory whose names match a glob, sorted. */
    static List<Path> list(Path directory, String glob) throws IOException {
        List<Path> found = new ArrayList<>();
        try (var entries = Files.newDirectoryStream(directory, glob)) {
            entries.forEach(found::add);
        }
        found.sort(null);
        return found;
    }

    /** Returns the files at any depth below a directory, or none if it is absent. */
    static List<Path> below(Path directory) throws IOException {
        if (!Files.isDirectory(directory)) {
            return List.of();
        }
        try (Stream<Path> files = Files.walk(directory)) {
            return files.filter(Files::isRegularFile).sorted().toList();
        }
    }
}
