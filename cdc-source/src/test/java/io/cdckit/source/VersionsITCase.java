package io.cdckit.source;

import io.cdckit.testkit.CaseFile;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("long")
class VersionsITCase {
    private static final CaseFile VECTORS =
            new CaseFile(
                    "vectors",
                    """
                    CREATE TABLE t (id INT PRIMARY KEY, a VARCHAR(5) CHARSET latin1, v VECTOR(3), b TEXT);
                    INSERT INTO t VALUES (1, 'é', STRING_TO_VECTOR('[1.5, -2, 3e10]'), '文'), (2, NULL, NULL, NULL)""",
                    """
                    INSERT INTO t VALUES (3, 'é', STRING_TO_VECTOR('[0, 1]'), '文');
                    ALTER TABLE t ADD w VECTOR FIRST;
                    UPDATE t SET w = v""");

    @TempDir Path savepoints;

    @ParameterizedTest
    @CsvSource({
        "8.0.33, ON, MINIMAL, 1", "8.0.33, OFF, FULL, 2",
        "8.4.2, ON, FULL, 4", "8.4.2, OFF, MINIMAL, 5",
        "9.6.0, ON, MINIMAL, 7", "9.6.0, OFF, FULL, 8"
    })
    void streamIsExact(String version, String gtids, String metadata, long seed) throws Exception {
        try (LocalMySql server =
                LocalMySql.startVersion(
                        version, "--gtid-mode=" + gtids, "--binlog-row-metadata=" + metadata)) {
            List<CaseFile> files = new ArrayList<>(CaseFile.all());
            if (version.startsWith("9.")) {
                files.add(VECTORS);
            }
            try (Cases cases = new Cases(server, files)) {
                cases.runAfterSnapshot();
            }
            RandomITCase.run(server, seed, savepoints);
            try (TestDatabase db = server.createDatabase("hot");
                    Recording recording = new Recording()) {
                ServerFaultsITCase.hotTables(db, recording);
            }
        }
    }
}
