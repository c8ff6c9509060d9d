package io.cdckit.connect.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cdckit.time.internal.Timeline;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class ReaderStateTest {
    private final ReaderState.Serializer<?> serializer = new ReaderState.Serializer<>(null);

    @Test
    void versionOneKeepsItsBytes() throws Exception {
        ReaderState state = new ReaderState(new Timeline.State(1, 2, 3, 4), 5, "a.*");
        byte[] stored =
                HexFormat.of()
                        .parseHex(
                                "ffffffff"
                                        + "%016x".repeat(5).formatted(1, 2, 3, 4, 5)
                                        + "04612e2a");
        assertThat(serializer.serialize(state)).isEqualTo(stored);
        assertThat(serializer.deserialize(1, stored)).isEqualTo(state);
        assertThatThrownBy(() -> serializer.deserialize(2, stored))
                .hasMessageContaining("newer CDC Kit");
    }
}
