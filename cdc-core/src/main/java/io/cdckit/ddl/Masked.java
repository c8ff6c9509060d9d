package io.cdckit.ddl;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.CharMatcher;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.statement.create.table.CreateTable;
import org.jspecify.annotations.Nullable;

/**
 * A column or key definition on its way through JSqlParser, with a numbered placeholder for every
 * name, literal and expression.
 *
 * <p>The library then sees only keywords, so it cannot trip over a column named like one of its
 * own, an escape, or a function it lacks. Each placeholder must come back in the syntax tree, which
 * exposes a part that was dropped. And most definitions mask to the same few texts, which are
 * parsed once.
 */
final class Masked {
    private static final Cache<String, CreateTable> PARSED =
            CacheBuilder.newBuilder().maximumSize(2_000).build();
    private static final CharMatcher QUOTES = CharMatcher.anyOf("`'()");

    private final StringBuilder text = new StringBuilder();
    private final List<@Nullable Object> values = new ArrayList<>();
    private final BitSet taken = new BitSet();

    /** Appends keywords or punctuation. */
    Masked word(String word) {
        text.append(word.toUpperCase(Locale.ROOT)).append(' ');
        return this;
    }

    /** Appends a placeholder where the grammar has a name. */
    Masked name(Object value) {
        values.add(value);
        return word("`" + (values.size() - 1) + "`");
    }

    /** Appends a placeholder where the grammar has a literal. */
    Masked literal(@Nullable Object value) {
        values.add(value);
        return word("'" + (values.size() - 1) + "'");
    }

    /** A table whose only element is this definition. */
    CreateTable parse() {
        String sql = "CREATE TABLE t (" + text + ")";
        CreateTable table = PARSED.getIfPresent(sql);
        try {
            if (table == null
                    && CCJSqlParserUtil.newParser(sql).Statement() instanceof CreateTable parsed) {
                table = parsed;
                PARSED.put(sql, parsed);
            }
        } catch (ParseException e) {
            throw notUnderstood();
        }
        if (table == null) {
            throw notUnderstood();
        }
        return table;
    }

    /** What a placeholder in the syntax tree stands for. */
    <T> @Nullable T takeNullable(@Nullable String placeholder, Class<T> type) {
        if (placeholder == null) {
            return null;
        }
        String digits = QUOTES.trimFrom(placeholder);
        checkArgument(
                digits.length() < placeholder.length(),
                "A value is missing before %s.",
                placeholder);
        int index = Integer.parseInt(digits);
        taken.set(index);
        return type.cast(values.get(index));
    }

    <T> T take(@Nullable String placeholder, Class<T> type) {
        T value = takeNullable(placeholder, type);
        if (value == null) {
            throw notUnderstood();
        }
        return value;
    }

    /** Fails unless every placeholder was found in the syntax tree. */
    void checkAllTaken() {
        if (taken.cardinality() != values.size()) {
            throw notUnderstood();
        }
    }

    IllegalArgumentException notUnderstood() {
        return new IllegalArgumentException(
                "A definition of the form \"" + text.toString().strip() + "\" is not understood.");
    }
}
