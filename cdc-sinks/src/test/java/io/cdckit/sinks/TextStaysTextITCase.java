package io.cdckit.sinks;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Strings;
import io.cdckit.connect.Database;
import io.cdckit.ddl.MySqlText;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.sinks.internal.jdbc.Dialect;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Text that would be SQL if it were ever quoted wrongly. The table {@code bystander} would show it.
 */
class TextStaysTextITCase {
    private static final String NAME = "n'\"`; DROP TABLE bystander; --\n?%s{d 1}$1\\é";
    private static final String TEXT =
            "'); DROP TABLE bystander; -- \\'\"`\n\r\t? %s {fn x} $$ \\N \\. /* 新";
    private static final String EMOJI = TEXT + "🙂\\";

    private static String quoted(Feed feed, String name) {
        return Dialect.of(feed.target.database()).quote(name);
    }

    @ParameterizedTest
    @EnumSource
    void inAReplicaItsLettersAndItsVerification(Target kind) throws Exception {
        try (Feed feed = new Feed(kind);
                Driven<DataChangeInfo> sink = Driven.start(feed.replica().build())) {
            feed.target.execute("CREATE TABLE bystander (n INT)");
            String name = MySqlText.name(NAME);
            String other = MySqlText.name("2" + NAME);
            String value = MySqlText.literal(EMOJI);
            String text = MySqlText.literal(TEXT);
            sink.write(
                    feed.run(
                            "CREATE TABLE t (%1$s VARCHAR(99) PRIMARY KEY COMMENT %2$s, e ENUM(%2$s), doc JSON, v INT, KEY %1$s (v) COMMENT %2$s) COMMENT %2$s"
                                    .formatted(name, text),
                            "CREATE TABLE keyless (%s TEXT)".formatted(name),
                            "INSERT INTO t WITH RECURSIVE s (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < 250) SELECT CONCAT(n, %1$s), 1, JSON_OBJECT(%1$s, 1.50), n FROM s"
                                    .formatted(value),
                            "INSERT INTO keyless VALUES (%1$s), (%1$s)".formatted(value)));
            feed.target.execute("ALTER TABLE t ADD CONSTRAINT good CHECK (v > 0)");
            sink.write(
                    feed.run(
                            "UPDATE t SET v = 0 WHERE v = 1",
                            "DELETE FROM t WHERE v = 2",
                            "DELETE FROM keyless LIMIT 1",
                            "ALTER TABLE t ADD %s VARCHAR(99) NOT NULL DEFAULT %s COMMENT %s"
                                    .formatted(other, value, text),
                            "ALTER TABLE t RENAME COLUMN %1$s TO %2$s, RENAME COLUMN %2$s TO %1$s"
                                    .formatted(name, other)));
            feed.target.execute("ALTER TABLE t DROP CONSTRAINT good");
            sink.write(feed.run("RENAME TABLE t TO " + name));
            assertThat(feed.letters().replay()).isEqualTo(new DeadLetters.Replayed(1, 0, 0));

            assertThat(feed.differences(feed.replica())).map(Difference::toJson).isEmpty();
            assertThat(feed.targetTables()).containsExactlyInAnyOrder("bystander", "keyless", NAME);
            String copy = quoted(feed, NAME);
            assertThat(
                            feed.target.query(
                                    "SELECT %1$s, %2$s, e FROM %1$s WHERE v < 4 ORDER BY v"
                                            .formatted(copy, quoted(feed, "2" + NAME))))
                    .containsExactly(
                            List.of(EMOJI, "1" + EMOJI, TEXT), List.of(EMOJI, "3" + EMOJI, TEXT));
            assertThat(feed.target.column("SELECT * FROM keyless")).containsExactly(EMOJI);
            assertThat(
                            feed.target.column(
                                    kind.pick(
                                            "SELECT column_comment FROM information_schema.columns WHERE table_schema = DATABASE() AND column_comment <> ''",
                                            "SELECT description FROM pg_description WHERE objsubid > 0")))
                    .containsExactly(TEXT, TEXT);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "MYSQL,",
        "MYSQL,?sessionVariables=sql_mode=NO_BACKSLASH_ESCAPES",
        "MYSQL,?sessionVariables=sql_mode=ANSI",
        "POSTGRES,"
    })
    void inAStatementAndAnAuditTable(Target kind, String options) throws Exception {
        try (Feed feed = new Feed(kind)) {
            Database target =
                    Database.at(feed.target.url() + Strings.nullToEmpty(options))
                            .user(feed.target.server().user())
                            .password(feed.target.server().password());
            feed.target.execute("CREATE TABLE bystander (n INT)", "CREATE TABLE notes (body TEXT)");
            List<String> texts = List.of(EMOJI, EMOJI.replace("\\", ""));
            for (String sql :
                    List.of("INSERT INTO notes VALUES (?)", "INSERT INTO notes SELECT ?")) {
                try (Driven<String> sink =
                        Driven.start(
                                JdbcSinks.<String>statement(
                                                target,
                                                sql,
                                                (statement, text) -> statement.setString(1, text))
                                        .name(NAME)
                                        .controlDatabase(feed.control())
                                        .build())) {
                    sink.write(texts);
                }
            }
            assertThat(feed.target.column("SELECT body FROM notes"))
                    .hasSize(4)
                    .hasSameElementsAs(texts);

            try (Driven<DataChangeInfo> sink =
                    Driven.start(
                            JdbcSinks.audit(target, NAME)
                                    .controlDatabase(feed.control())
                                    .build())) {
                String create =
                        "CREATE TABLE t (%s TEXT COMMENT %s)"
                                .formatted(MySqlText.name(NAME), MySqlText.literal(TEXT));
                sink.write(
                        feed.run(
                                create, "INSERT INTO t VALUES (" + MySqlText.literal(EMOJI) + ")"));
                List<List<String>> history =
                        feed.target.query(
                                "SELECT statement, after_row FROM "
                                        + quoted(feed, NAME)
                                        + " ORDER BY id");
                assertThat(history.get(0).get(0)).isEqualTo(create);
                assertThat(new ObjectMapper().readTree(history.get(1).get(1)).get(NAME).asText())
                        .isEqualTo(EMOJI);
            }
            assertThat(feed.targetTables()).contains("bystander");
        }
    }
}
