package io.cdckit.docs;

import io.cdckit.connect.Database;
import io.cdckit.embedded.EmbeddedCdc;
import io.cdckit.format.Formats;
import io.cdckit.source.MySqlCdc;
import java.nio.file.Path;
import java.util.function.Consumer;

/** The code of docs/embedding.md. */
class EmbeddingPage {
    EmbeddedCdc start(Database shop, Consumer<String> inbox) {
        EmbeddedCdc cdc =
                EmbeddedCdc.of(MySqlCdc.from(shop).tables("shop.orders"), Formats.json())
                        .stateIn(Path.of("/var/lib/shop/cdc"))
                        .start(json -> inbox.accept(json));
        return cdc;
    }
}
