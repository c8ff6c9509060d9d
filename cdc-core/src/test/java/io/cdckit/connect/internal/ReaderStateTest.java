package io.cdckit.connect.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import io.cdckit.time.internal.Timeline;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class ReaderStateTest {
    private final ReaderState.Serializer<?> serializer = new ReaderState.Serializer<>(null);

    @Test
    void versionOneOpensAndVersionTwoAddsToIt() throws Exception {
        Timeline.State time = new Timeline.State(1, 2, 3, 4);
        byte[] stored =
                HexFormat.of()
                        .parseHex(
                                "ffffffff"
                                        + "%016x".repeat(5).formatted(1, 2, 3, 4, 5)
                                        + "04612e2a");
        assertThat(serializer.deserialize(1, stored))
                .usingRecursiveComparison()
                .isEqualTo(new ReaderState(time, 5, "a.*", new byte[0]));

        ReaderState state = new ReaderState(time, 5, "a.*", new byte[] {6, 7});
        byte[] longer = Bytes.concat(stored, state.effects());
        assertThat(serializer.serialize(state)).isEqualTo(longer);
        assertThat(serializer.deserialize(2, longer)).usingRecursiveComparison().isEqualTo(state);
        assertThatThrownBy(() -> serializer.deserialize(3, stored))
                .hasMessageContaining("newer CDC Kit");
    }
}
