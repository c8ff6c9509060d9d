package io.cdckit.project;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/**
 * Holds the READMEs and docs/ to the code. Each {@code java} block must stand in a source file that
 * the build compiles, apart from white space and comments. A line {@code // ...} in a block stands
 * for code left out.
 */
class ManualTest {
    private static final Pattern BLOCK = Pattern.compile("(?ms)^ *```(\\w*)\\R(.*?)^ *```$");
    private static final Pattern GAP = Pattern.compile("(?m)^ *// \\.\\.\\.$");
    private static final Pattern LINK = Pattern.compile("]\\((?!\\w+:)([^)#]*)(?:#([^)]*))?\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");
    private static final Pattern LITERAL_OR_COMMENT =
            Pattern.compile(
                    "(?s)(\"\"\".*?\"\"\"|\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^'\\\\]|\\\\.)++')"
                            + "|//[^\\n]*|/\\*.*?\\*/");

    @Test
    void everyJavaSnippetStandsInCompiledCode() throws IOException {
        List<String> sources = new ArrayList<>();
        for (Path module : Checkout.list(Checkout.ROOT, "{cdc-*,starter}")) {
            for (String tree : List.of("src/main/java", "src/test/java")) {
                for (Path file : Checkout.below(module.resolve(tree))) {
                    sources.add(code(Files.readString(file)));
                }
            }
        }
        List<String> snippets = new ArrayList<>();
        for (Path page : pages()) {
            BLOCK.matcher(Files.readString(page))
                    .results()
                    .filter(block -> block.group(1).equals("java"))
                    .forEach(block -> snippets.add("// " + name(page) + "\n" + block.group(2)));
        }

        assertThat(snippets).isNotEmpty();
        assertThat(snippets)
                .filteredOn(snippet -> sources.stream().noneMatch(code -> holds(code, snippet)))
                .as("snippets that no source file holds")
                .isEmpty();
    }

    @Test
    void everyRelativeLinkLeadsSomewhere() throws IOException {
        List<String> broken = new ArrayList<>();
        for (Path page : pages()) {
            var link = LINK.matcher(prose(page).replaceAll("`[^`\\n]*`", ""));
            while (link.find()) {
                Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                if (!Files.exists(target)
                        || (link.group(2) != null && !anchors(target).contains(link.group(2)))) {
                    broken.add(name(page) + ": " + link.group());
                }
            }
        }
        assertThat(broken).as("broken links").isEmpty();
    }

    @Test
    void onlyLayoutCommentsAndMarkedGapsMayDiffer() {
        String source = code("/** old(); */ a(\"x://y\", '\"');\n b(); // gone();\n c();");

        assertThat(holds(source, "a(\"x://y\",\n '\"'); // 注释\nb();")).isTrue();
        assertThat(holds(source, "a(\"x://y\", '\"');\n// ...\nc();")).isTrue();
        assertThat(List.of("a(\"x://z\"", "old();", "gone();", "c();\n// ...\nb();"))
                .noneMatch(snippet -> holds(source, snippet));
    }

    private static boolean holds(String source, String snippet) {
        int from = 0;
        for (String part : GAP.split(snippet)) {
            String code = code(part);
            int at = source.indexOf(code, from);
            if (at < 0) {
                return false;
            }
            from = at + code.length();
        }
        return true;
    }

    private static String code(String java) {
        return LITERAL_OR_COMMENT.matcher(java).replaceAll("$1").replaceAll("\\s+", "");
    }

    /** Returns the anchors that GitHub gives a page's headings. */
    private static List<String> anchors(Path page) throws IOException {
        return HEADING.matcher(prose(page))
                .results()
                .map(heading -> heading.group(1).strip().toLowerCase(Locale.ROOT))
                .map(title -> title.replaceAll("[^\\p{L}\\p{N}_ -]", "").replace(' ', '-'))
                .toList();
    }

    private static String prose(Path page) throws IOException {
        return BLOCK.matcher(Files.readString(page)).replaceAll("");
    }

    private static List<Path> pages() throws IOException {
        List<Path> pages = Checkout.list(Checkout.ROOT, "README*.md");
        pages.addAll(Checkout.list(Checkout.ROOT.resolve("docs"), "*.md"));
        return pages;
    }

    private static Path name(Path page) {
        return Checkout.ROOT.relativize(page);
    }
}
