package io.cdckit.source.internal.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.cdckit.source.internal.server.SourceServer;
import io.cdckit.testkit.CaseFile;
import io.cdckit.testkit.LocalMySql;
import io.cdckit.testkit.TestDatabase;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Damages real binlog files. Most have no checksums, so that the damage reaches the decoders. */
class DamagedLogITCase {
    private static final List<String> CASES =
            List.of(
                    "bits-and-binary",
                    "character-sets",
                    "compressed-transactions",
                    "compressed-xa-and-savepoints",
                    "date-and-time-extremes",
                    "decimal-and-float-extremes",
                    "enum-and-set-labels",
                    "geometry",
                    "hidden-index-columns",
                    "integer-extremes",
                    "negative-time",
                    "xa-commit-and-rollback");
    private static final List<byte[]> UNCHECKED = new ArrayList<>();
    private static byte[] checked;
    private static Collations collations;

    @BeforeAll
    static void writeLogs() throws Exception {
        try (LocalMySql server =
                        LocalMySql.start("--binlog-checksum=NONE", "--binlog-row-metadata=FULL");
                SourceServer session = new SourceServer(server.database(), 1)) {
            collations = session.collations();
            for (String name : CASES) {
                UNCHECKED.add(log(server, CaseFile.named(name)));
            }
            UNCHECKED.add(
                    log(
                            server,
                            new CaseFile(
                                    "json",
                                    "CREATE TABLE t (doc JSON)",
                                    "SET gtid_next = 'AUTOMATIC:tag'; INSERT INTO t VALUES (JSON_OBJECT('a', JSON_ARRAY(1, 1e40, 1.50, NOW(), x'00', JSON_OBJECT('b', 'c'))))")));
            server.execute("SET GLOBAL binlog_checksum = CRC32");
            checked = log(server, CaseFile.named("compressed-transactions"));
        }
    }

    /** The events of the case's live section. */
    private static byte[] log(LocalMySql server, CaseFile file) throws IOException {
        TestDatabase database = server.createDatabase("damaged");
        database.execute(file.before(), "FLUSH BINARY LOGS");
        database.execute(file.live());
        List<String> names = server.column("SHOW BINARY LOGS");
        byte[] bytes =
                Files.readAllBytes(server.dataDirectory().resolve(names.get(names.size() - 1)));
        return Arrays.copyOfRange(bytes, 4, bytes.length);
    }

    /** The number of rows, up to where the bytes end. */
    private static int decode(byte[] bytes) throws IOException {
        int rows = 0;
        LogPoint start = new LogPoint("", LogOffset.startOf("binlog.000001"), "");
        try (StepReader reader = new StepReader(new ByteArrayInputStream(bytes), start)) {
            while (true) {
                if (reader.next() instanceof RowsEvent event && event.size() > 0) {
                    var definition = event.table().describe(collations);
                    rows +=
                            definition == null
                                    ? 0
                                    : event.table()
                                            .decoder(definition, collations)
                                            .decode(event)
                                            .size();
                }
            }
        } catch (EOFException e) {
            return rows;
        }
    }

    @Test
    void damageGivesAClearErrorAndCostsLittle() throws IOException {
        damage(new Random(1), 1000);
    }

    @Tag("long")
    @Test
    void soDoesMuchMoreDamage() throws IOException {
        damage(new Random(Long.getLong("seeds.from", 100)), 30_000);
    }

    private static void damage(Random random, int rounds) throws IOException {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        for (byte[] log : UNCHECKED) {
            assertThat(decode(log)).isPositive();
            int faults = 0;
            for (int round = 0; round < rounds; round++) {
                byte[] damaged = log.clone();
                for (int i = random.nextInt(4); i >= 0; i--) {
                    int at = random.nextInt(log.length);
                    int value = random.nextBoolean() ? random.nextInt(256) : random.nextInt(4) - 2;
                    Arrays.fill(
                            damaged,
                            at,
                            Math.min(log.length, at + (random.nextInt(4) == 0 ? 8 : 1)),
                            (byte) value);
                }
                long allocated = threads.getCurrentThreadAllocatedBytes();
                try {
                    decode(damaged);
                } catch (LogFault expected) {
                    faults++;
                }
                assertThat(threads.getCurrentThreadAllocatedBytes() - allocated)
                        .isLessThan(32 << 20);
            }
            assertThat(faults).isGreaterThan(rounds / 10);
        }
    }

    @Test
    void withChecksumsNoDamagedRowGetsThrough() throws IOException {
        int rows = decode(checked);
        assertThat(rows).isEqualTo(6);
        int formatDescription = (int) new ByteReader(checked, 9, 13).littleEndian(4);
        for (int at = formatDescription; at < checked.length; at++) {
            byte[] damaged = checked.clone();
            damaged[at] ^= 0x10;
            assertThatThrownBy(() -> decode(damaged), "byte %s", at).isInstanceOf(LogFault.class);
        }
    }
}
