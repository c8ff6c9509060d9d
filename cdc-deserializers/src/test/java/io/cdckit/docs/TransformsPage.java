package io.cdckit.docs;

import io.cdckit.connect.Secret;
import io.cdckit.transform.Mask;
import io.cdckit.transform.Transforms;
import java.math.BigDecimal;

/** The code of docs/transforms.md. */
class TransformsPage {
    Transforms rules() {
        Transforms rules =
                Transforms.builder()
                        .dropColumns("shop.users", "password")
                        .mask("shop.users", "phone", Mask.keepEnds(3, 4))
                        .mask("shop.*", "email", Mask.hash(Secret.fromEnv("HASH_KEY")))
                        .filterRows("shop.orders_*", row -> row.get("deleted_at") == null)
                        .mapValue(
                                "shop.orders_*",
                                "cents",
                                Long.class,
                                "DECIMAL(12,2)",
                                cents -> BigDecimal.valueOf(cents, 2))
                        .renameColumn("shop.orders_*", "cents", "amount")
                        .route("shop.orders_*", "dw.orders")
                        .build();
        return rules;
    }
}
