package io.cdckit.testkit.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.cdckit.format.Formats;
import io.cdckit.format.JsonFormat;
import io.cdckit.format.KeyedMessage;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Geometry;
import io.cdckit.model.Mark;
import io.cdckit.model.Position;
import io.cdckit.testkit.Outputs;
import io.cdckit.testkit.TestTable;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JsonFormatsTest {
    private final TestTable t =
            TestTable.of("CREATE TABLE shop.t (id INT PRIMARY KEY, n VARCHAR(10))");

    private static List<String> text(JsonFormat format, DataChangeInfo... changes) {
        return Outputs.of(format, changes).stream()
                .map(json -> json.replace('"', '\'').replaceAll("(pos':|000001:)\\d+", "$1#"))
                .toList();
    }

    @Test
    void envelopes() {
        DataChangeInfo update = t.update(t.row(1, "a"), "n", "b");

        assertThat(text(Formats.json(), t.snapshot(1, null), t.truncate()))
                .containsExactly(
                        "{'db':'shop','table':'t','op':'SNAPSHOT','op_ts':null,'binlog_file':null,'binlog_pos':null,'pk':{'id':1},'before':null,'after':{'id':1,'n':null}}",
                        "{'db':'shop','table':'t','op':'TRUNCATE','op_ts':1749859200000,'binlog_file':'binlog.000001','binlog_pos':#,'pk':null,'before':null,'after':null,'ddl':'TRUNCATE TABLE `shop`.`t`'}");
        assertThat(text(Formats.flat(), t.snapshot(1, "a"), t.delete(1, "a")))
                .containsExactly(
                        "{'database':'shop','table':'t','type':'read','beforeData':{},'afterData':{'id':1,'n':'a'}}",
                        "{'database':'shop','table':'t','type':'delete','beforeData':{'id':1,'n':'a'},'afterData':{}}");
        assertThat(text(Formats.canal(), update))
                .containsExactly(
                        "{'data':[{'id':'1','n':'b'}],'database':'shop','es':1749859200000,'gtid':'','id':0,'isDdl':false,'mysqlType':{'id':'int','n':'varchar(10)'},'old':[{'n':'a'}],'pkNames':['id'],'sql':'','sqlType':{'id':4,'n':12},'table':'t','ts':1749859200000,'type':'UPDATE'}");
        assertThat(text(Formats.maxwell(), update))
                .containsExactly(
                        "{'database':'shop','table':'t','type':'update','ts':1749859200,'position':'binlog.000001:#','server_id':1,'primary_key_columns':['id'],'data':{'id':1,'n':'b'},'old':{'n':'a'}}");
    }

    @Test
    void schemaChangesAreValidJsonAndOnlyWhereAsked() throws Exception {
        DataChangeInfo[] changes = {
            t.announce(),
            DataChangeInfo.mark(new Mark.SnapshotFinished()),
            t.truncate(),
            t.ddl("ALTER TABLE t ADD `q\"%s` ENUM('\"') COMMENT '\n'"),
            t.ddl("DROP TABLE t")
        };
        for (String name : Formats.names()) {
            assertThat(Outputs.of(Formats.named(name), changes))
                    .hasSize(name.equals("json") ? 3 : 0);
            List<String> messages = Outputs.of(Formats.named(name).schemaChanges(true), changes);
            assertThat(messages).hasSize(3).noneMatch(json -> json.contains("\n"));
            for (String json : messages) {
                assertThat(new ObjectMapper().readTree(json).findValuesAsText("table"))
                        .contains("t");
            }
        }
    }

    @Test
    void keyChangeIsSplitWhereConsumersExpectIt() {
        DataChangeInfo move = t.update(t.row(1, "a"), "id", 2);

        assertThat(
                        Formats.names().stream()
                                .map(name -> Outputs.of(Formats.named(name), move).size()))
                .containsExactly(1, 2, 2, 1, 1);
        assertThat(Outputs.of(Formats.canal().keyedWithTombstones(), move))
                .extracting(KeyedMessage::keyText, message -> message.value() == null)
                .containsExactly(
                        tuple("{\"id\":\"1\"}", false),
                        tuple("{\"id\":\"1\"}", true),
                        tuple("{\"id\":\"2\"}", false));
        assertThat(
                        Outputs.of(
                                Formats.json().keyedWithTombstones(),
                                TestTable.of("CREATE TABLE k (a INT)").delete(1)))
                .extracting(KeyedMessage::keyText)
                .containsExactly((String) null);
    }

    @Test
    void optionsChangeOnlyTheirOwnValues() {
        TestTable times =
                TestTable.of(
                        "CREATE TABLE x (p DECIMAL(5,2), d DATE, z DATE, dt DATETIME(3), ts TIMESTAMP)");
        DataChangeInfo row =
                times.insert(
                        12.3,
                        "2024-10-17",
                        "0000-00-00",
                        "2024-10-17 11:21:15",
                        "2024-10-17 11:21:15");
        JsonFormat plain = Formats.flat();
        JsonFormat shanghai = plain.zone(ZoneId.of("Asia/Shanghai"));

        assertThat(text(shanghai.decimalsAsNumbers().invalidDatesAsNull(), row).get(0))
                .contains(
                        "{'p':12.30,'d':'2024-10-17','z':null,'dt':'2024-10-17 11:21:15.000','ts':'2024-10-17T19:21:15+08:00'}");
        assertThat(
                        text(
                                        shanghai.datePattern("yyyy年M月d日")
                                                .dateTimePattern("HH:mm")
                                                .timestampPattern("HH:mm"),
                                        row)
                                .get(0))
                .contains("'d':'2024年10月17日','z':'0000-00-00','dt':'11:21','ts':'19:21'}");
        assertThat(text(plain, row).get(0)).contains("'p':'12.30'", "'ts':'2024-10-17T11:21:15Z'");
        assertThat(text(Formats.debezium().stockEncodings(), row).get(0))
                .contains(
                        "{'p':'BM4=','d':20013,'z':null,'dt':1729164075000,'ts':'2024-10-17T11:21:15Z'}");
    }

    @Test
    void canalAndMaxwellHaveStockEncodings() {
        TestTable odd =
                TestTable.of(
                        "CREATE TABLE x (b BIT(1), e ENUM('r','w'), s SET('a','b'), r BLOB, j JSON, g GEOMETRY)");
        Geometry point =
                Geometry.of(
                        0, HexFormat.of().parseHex("010100000000000000000008400000000000000440"));
        DataChangeInfo row = odd.snapshot(true, "w", "a,b", new byte[] {65, -1}, "[1]", point);

        assertThat(text(Formats.canal().stockEncodings(), row).get(0))
                .contains("{'b':'1','e':'2','s':'3','r':'Aÿ','j':'[1]',");
        assertThat(text(Formats.maxwell().stockEncodings(), row).get(0))
                .contains(
                        "'bootstrap-insert'",
                        "{'b':1,'e':'w','s':['a','b'],'r':'Qf8=','j':[1],'g':'POINT (3 2.5)'}");
    }

    @Test
    void mistakesAreRefusedAtOnce() {
        assertThat(text(Formats.named(" Canal-JSON "), t.insert(1, "a")).get(0))
                .contains("'isDdl'");
        assertThatThrownBy(() -> Formats.named("debezum"))
                .hasMessageContaining("Did you mean 'debezium'?");
        assertThatThrownBy(() -> Formats.json().datePattern("YYYY-MM-dd"))
                .hasMessageContaining("write yyyy");
        assertThatThrownBy(() -> Formats.json().dateTimePattern("hh:mm"))
                .hasMessageContaining("write HH");
        assertThatThrownBy(() -> Formats.json().datePattern("HH"))
                .hasMessageContaining("no pattern for a DATE");
        assertThatThrownBy(() -> Formats.json().stockEncodings())
                .hasMessageContaining("no stock encodings");
    }

    @Test
    void aMessageOwesNothingToThoseBeforeIt() {
        List<DataChangeInfo> changes = new ArrayList<>();
        List<TestTable> tables =
                Stream.of("a", "b", "订单")
                        .map(name -> TestTable.of("CREATE TABLE " + name + " (id INT PRIMARY KEY)"))
                        .toList();
        Random random = new Random(1);
        for (int i = 0; i < 400; i++) {
            TestTable one = tables.get(random.nextInt(3));
            DataChangeInfo change = random.nextBoolean() ? one.insert(i) : one.delete(i);
            changes.add(
                    change.at(
                            new Position(1, "log." + random.nextInt(2), random.nextInt(2), i, null),
                            Instant.ofEpochSecond(random.nextInt(2)),
                            Instant.EPOCH));
        }

        assertThat(Outputs.of(Formats.json(), changes.toArray(DataChangeInfo[]::new)))
                .isEqualTo(
                        changes.stream()
                                .map(change -> Outputs.of(Formats.json(), change).get(0))
                                .toList());
        assertThat(Outputs.of(Formats.json().keyed(), changes.get(0)).get(0).valueText())
                .isEqualTo(Outputs.of(Formats.json(), changes.get(0)).get(0));
    }

    @Test
    void theChangeTimeIsInMilliseconds() {
        TestTable late =
                TestTable.of("CREATE TABLE t (id INT)").at(Instant.ofEpochSecond(5, 6_700_000));

        assertThat(Outputs.of(Formats.json(), late.insert(1)).get(0)).contains("\"op_ts\":5006,");
    }

    @Test
    void numbersPrintAtEveryLength() {
        TestTable numbers = TestTable.of("CREATE TABLE t (n BIGINT, d DECIMAL(30,8))");
        for (long power = 1; power > 0 && power <= 1e18; power *= 10) {
            for (long n : new long[] {power - 1, power, -power, Long.MAX_VALUE / power}) {
                BigDecimal decimal = BigDecimal.valueOf(n, 8);
                assertThat(numbers.row(n, decimal).toJson())
                        .isEqualTo("{\"n\":" + n + ",\"d\":\"" + decimal.toPlainString() + "\"}");
            }
        }
    }
}
