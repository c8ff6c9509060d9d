package io.cdckit.entrances;

import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;

@Tag("long")
class EventTimeMatrixITCase extends EventTimeCases {
    @Override
    Stream<Variation> variations() {
        return Stream.of(Entrance.values())
                .flatMap(
                        entrance ->
                                Stream.of(
                                        new Variation(entrance, 1, 0),
                                        new Variation(entrance, 4, 0),
                                        new Variation(entrance, 1, 1),
                                        new Variation(entrance, 4, 4)));
    }
}
