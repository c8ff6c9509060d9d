package io.cdckit.source;

import io.cdckit.testkit.CaseFile;
import io.cdckit.testkit.LocalMySql;
import org.junit.jupiter.api.Test;

class CasesITCase {
    @Test
    void everyCaseIsExact() throws Exception {
        try (Cases cases = new Cases(LocalMySql.shared(), CaseFile.all())) {
            cases.runAfterSnapshot();
        }
    }

    @Test
    void everyCaseIsExactWhenItRunsDuringTheSnapshot() throws Exception {
        try (Cases cases = new Cases(LocalMySql.shared(), CaseFile.all())) {
            cases.runDuringSnapshot();
        }
    }
}
