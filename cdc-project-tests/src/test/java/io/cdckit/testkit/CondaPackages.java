package io.cdckit.testkit;

import java.io.IOException;
import java.nio.file.Path;

/** Lends the test kit's installer, which is not public, to this module's tests. */
public final class CondaPackages {
    private CondaPackages() {}

    /** Returns the directory of a conda-forge package, installed on first use. */
    public static Path installed(String name, String version) throws IOException {
        Programs programs = new Programs(System.getenv());
        String otherwise = "This test installs " + name + " with micromamba, mamba or conda.";
        return programs.installed(programs.userCache(), name, version, otherwise).getParent();
    }
}
