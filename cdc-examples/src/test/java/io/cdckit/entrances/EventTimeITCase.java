package io.cdckit.entrances;

import java.util.stream.Stream;

class EventTimeITCase extends EventTimeCases {
    @Override
    Stream<Variation> variations() {
        return Stream.of(
                new Variation(Entrance.CONNECTOR, 4, 3), new Variation(Entrance.EXACT, 4, 3));
    }
}
