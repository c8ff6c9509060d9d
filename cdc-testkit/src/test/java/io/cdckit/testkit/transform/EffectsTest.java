package io.cdckit.testkit.transform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.cdckit.connect.Secret;
import io.cdckit.connect.SetupException;
import io.cdckit.connect.internal.Announcement;
import io.cdckit.ddl.DdlSession;
import io.cdckit.ddl.Definitions;
import io.cdckit.model.DataChangeInfo;
import io.cdckit.model.Operation;
import io.cdckit.model.RowImage;
import io.cdckit.model.TableDefinition;
import io.cdckit.transform.ChangeTransform;
import io.cdckit.transform.Effects;
import io.cdckit.transform.HiddenColumns;
import io.cdckit.transform.Mask;
import io.cdckit.transform.NameCase;
import io.cdckit.transform.TransformBuilder;
import io.cdckit.transform.Transforms;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class EffectsTest {
    private static final TableDefinition USERS =
            Definitions.parse(
                    "CREATE TABLE users (id INT UNSIGNED PRIMARY KEY, phone TEXT, note TEXT) CHARSET utf8mb4",
                    DdlSession.of("shop"));

    private static TransformBuilder rules() {
        return Transforms.builder();
    }

    private static TransformBuilder hashed(String key) {
        return rules().mask("*", "id", Mask.hash(Secret.of(key)));
    }

    private static byte[] stateOf(TransformBuilder rules) {
        Effects effects = new Effects(List.of(rules.build()));
        effects.note(Announcement.of(USERS));
        return effects.toBytes();
    }

    private static byte[] restore(byte[] state, TransformBuilder... chain) {
        Effects effects =
                new Effects(
                        Stream.of(chain).<ChangeTransform>map(TransformBuilder::build).toList());
        effects.restore(state, table -> true, (table, column) -> true);
        return effects.toBytes();
    }

    private static List<String> hiddenBy(TransformBuilder rules) {
        return new HiddenColumns(List.of(rules.build())).in(USERS);
    }

    static Stream<Arguments> changes() {
        return Stream.of(
                arguments(rules(), rules().tablePrefix("ods_"), "now be sent as shop.ods_users"),
                arguments(
                        rules().route("shop.users", "dw.u"),
                        rules().route("shop.*", "dw.u"),
                        "now be merged into dw.u"),
                arguments(rules().dropTables("shop.users"), rules(), "shop.users was left out"),
                arguments(rules().filterRows("*", row -> false), rules(), "1 row filter"),
                arguments(rules().dropOperations(Operation.DELETE), rules(), "without [DELETE]"),
                arguments(rules(), rules().addSourceTable("origin"), "added column 'origin'"),
                arguments(
                        rules().keepColumns("*", "id, note"),
                        rules(),
                        "'phone' of shop.users was left out"),
                arguments(rules(), rules().dropColumns("*", "note"), "now be left out"),
                arguments(rules(), rules().mask("*", "phone"), "now be masked as ****"),
                arguments(
                        rules().mask("*", "phone", Mask.keepEnds(1, 2)),
                        rules().mask("*", "phone", Mask.keepEnds(2, 1)),
                        "now be masked as xx****x."),
                arguments(hashed("one"), hashed("other"), "'id' of shop.users was hashed"),
                arguments(rules(), rules().columnCase(NameCase.UPPER), "now be renamed to 'ID'"),
                arguments(
                        rules(),
                        rules().mapType("INT", Long.class, "BIGINT", id -> id),
                        "now be mapped to bigint"));
    }

    @ParameterizedTest
    @MethodSource("changes")
    void anotherEffectIsRefusedUnlessAllowed(
            TransformBuilder old, TransformBuilder now, String found) {
        byte[] state = restore(stateOf(old), old);
        assertThatThrownBy(() -> restore(state, now))
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll(found, "allowChangedRules(\"shop.users\")");

        byte[] allowed = restore(state, rules().allowChangedRules("shop.users"), now);
        assertThat(restore(allowed, now)).isEqualTo(stateOf(now));
    }

    @Test
    void rulesWithTheSameEffectPass() {
        byte[] state = stateOf(rules().mask("shop.users", "phone").route("shop.*", "dw.*"));
        assertThatCode(
                        () -> {
                            restore(
                                    state,
                                    rules().route("shop.users", "dw.users"),
                                    rules().mask("dw.*", "PHONE|mobile").dropColumns("*", "card"));
                            restore(state, rules().dropTables("shop.users"));
                        })
                .doesNotThrowAnyException();
    }

    @Test
    void aRowAloneMakesItsTableKnownUntilThePatternLetsItGo() {
        Effects plain = new Effects(List.of());
        RowImage row = RowImage.wrap(USERS, new Object[] {1L, null, null});
        plain.note(DataChangeInfo.row(Operation.INSERT, null, row, null, 0, 0));
        assertThatThrownBy(() -> restore(plain.toBytes(), hashed("k")))
                .hasMessageContaining("'id' of shop.users was sent as it is");

        Effects narrowed = new Effects(List.of());
        narrowed.restore(plain.toBytes(), table -> false, (table, column) -> true);
        assertThat(narrowed.toBytes()).isEqualTo(new Effects(List.of()).toBytes());
    }

    @Test
    void anyColumnMayBeHiddenOnceANamedOneIsGone() {
        assertThat(hiddenBy(rules().mask("shop.users", "phone"))).containsExactly("phone");
        assertThat(hiddenBy(rules().keepColumns("*", "id, phone"))).containsExactly("note");
        assertThat(hiddenBy(rules().mask("shop.users", "mail"))).hasSize(3);
    }
}
