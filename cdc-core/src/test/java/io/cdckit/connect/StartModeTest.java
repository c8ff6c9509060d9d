package io.cdckit.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import org.junit.jupiter.api.Test;

class StartModeTest {
    private static final String UUID = "3e11fa47-71ca-11e1-9e33-c80aa9429562";

    private static StartMode parse(String text) {
        // Any attempt to connect fails on the missing password.
        return StartMode.parse(
                text, Database.at("jdbc:mysql://127.0.0.1").passwordFromEnv("CDC_NO_SUCH"));
    }

    @Test
    void readsWhatPeopleType() {
        Instant time = Instant.parse("2025-06-14T00:50:00Z");
        assertThat(parse(" Initial ")).isEqualTo(StartMode.initial());
        assertThat(parse("SNAPSHOT_ONLY")).isEqualTo(StartMode.snapshotOnly());
        assertThat(parse("earliest-offset")).isEqualTo(StartMode.earliest());
        assertThat(parse("LATEST_OFFSET")).isEqualTo(StartMode.latest());
        assertThat(parse("mysql-bin.000042:157")).isEqualTo(StartMode.at("mysql-bin.000042", 157));
        assertThat(parse("binlog.1000000")).isEqualTo(StartMode.at("binlog.1000000", 4));
        assertThat(parse("gtid: 3E11FA47" + UUID.substring(8) + ":1-5:7,\n" + UUID + ":tag:1"))
                .isEqualTo(StartMode.afterGtids(UUID + ":1-5:7," + UUID + ":tag:1"));
        assertThat(parse("2025/6/14 8:50 +08:00")).isEqualTo(StartMode.at(time));
        assertThat(parse("2025-06-14T00:50:00.000000Z")).isEqualTo(StartMode.at(time));
        assertThat(parse("timestamp=" + time.toEpochMilli())).isEqualTo(StartMode.at(time));
        assertThat(parse(time.getEpochSecond() + ".000000")).isEqualTo(StartMode.at(time));
    }

    @Test
    void explainsWhatItCannotRead() {
        assertThatThrownBy(() -> parse("lastest")).hasMessageContaining("Did you mean 'latest'?");
        assertThatThrownBy(() -> parse("2025-02-30")).hasMessageContaining("is not a start mode");
        assertThatThrownBy(() -> parse("157")).hasMessageContaining("binlog.000042:157");
        assertThatThrownBy(() -> parse(UUID + ":x")).hasMessageContaining("is not a GTID set");
    }

    @Test
    void serverIdsAreARisingRange() {
        assertThat(ServerIds.parse(" 5400 - 5407 ")).isEqualTo(new ServerIds(5400, 5407));
        assertThat(ServerIds.parse("7").size()).isEqualTo(1);
        assertThatThrownBy(() -> ServerIds.parse("9-8")).hasMessageContaining("rising range");
        assertThatThrownBy(() -> ServerIds.parse("4294967295")).hasMessageContaining("2147483647");
    }
}
