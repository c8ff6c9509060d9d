package io.cdckit.source;

import io.cdckit.testkit.CaseFile;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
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

    @Test
    void namesMayHaveAnyLetterCaseWhereTheServerFoldsThem() throws Exception {
        CaseFile names =
                new CaseFile(
                        "names",
                        """
                        CREATE TABLE Shops (id INT PRIMARY KEY);
                        CREATE TABLE Orders (id INT PRIMARY KEY, shop INT, FOREIGN KEY (shop) REFERENCES SHOPS (id) ON DELETE CASCADE);
                        INSERT INTO shops VALUES (1), (2); INSERT INTO ORDERS VALUES (1, 1), (2, 2)""",
                        """
                        ALTER TABLE oRDERS ADD n INT FIRST; DELETE FROM SHOPS WHERE id = 1;
                        CREATE TABLE Ärger LIKE ORDERS; INSERT INTO ärger VALUES (1, 2, 3);
                        RENAME TABLE ORDERS TO Sales; UPDATE SALES SET n = 1;
                        CREATE TABLE Gone (id INT); INSERT INTO GONE VALUES (1); TRUNCATE gONE; DROP TABLE GoNe""");
        try (LocalMySql server = LocalMySql.start("--lower-case-table-names=1");
                Cases cases = new Cases(server, List.of(names))) {
            cases.runAfterSnapshot();
        }
    }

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
