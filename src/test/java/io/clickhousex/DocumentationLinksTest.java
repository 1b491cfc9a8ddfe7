package io.clickhousex;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Links within the repository lead to a file and a heading that exist. Links to the web are not followed. */
class DocumentationLinksTest {
    private static final Pattern CODE_BLOCK = Pattern.compile("(?ms)^```.*?^```");
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)\\s]+)\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)$");
    private static final Pattern NAMED_PAGE = Pattern.compile("(?<![\\w/])(docs/[\\w/-]+\\.md(?:#[\\w-]+)?)");

    @Test
    void everyLinkInTheDocsHasATarget() throws IOException {
        List<Path> pages = new ArrayList<>(files("docs", Integer.MAX_VALUE, ".md"));
        pages.addAll(files(".", 1, ".md"));
        List<String> broken = new ArrayList<>();
        for (Path page : pages) {
            brokenLinks(page).forEach(link -> broken.add(page + ": " + link));
        }

        assertThat(pages).contains(Path.of("./README.md"), Path.of("docs/reference/tools.md"));
        assertThat(broken).isEmpty();
    }

    @Test
    void everyPageThatTheSourceOrBuildNamesExists() throws IOException {
        List<Path> sources = new ArrayList<>(files("src", Integer.MAX_VALUE, ".java"));
        sources.addAll(files(".github", Integer.MAX_VALUE, ".yml"));
        sources.add(Path.of("pom.xml"));
        List<String> named = new ArrayList<>();
        for (Path source : sources) {
            named.addAll(matches(NAMED_PAGE, Files.readString(source)));
        }

        assertThat(named)
                .isNotEmpty()
                .allSatisfy(page -> assertThat(resolves(Path.of("README.md"), page))
                        .as(page)
                        .isTrue());
    }

    @Test
    void aMissingFileOrHeadingIsReported(@TempDir Path folder) throws IOException {
        Path page = Files.writeString(folder.resolve("page.md"), """
                ## What `--write` does?
                [a](#what---write-does) [b](page.md) [c](gone.md) [d](page.md#comment)
                ```sh
                # comment
                ```
                """);

        assertThat(brokenLinks(page)).containsExactly("gone.md", "page.md#comment");
    }

    private static List<String> brokenLinks(Path page) throws IOException {
        List<String> broken = new ArrayList<>();
        for (String link : matches(LINK, prose(page))) {
            if (!resolves(page, link)) {
                broken.add(link);
            }
        }
        return broken;
    }

    private static boolean resolves(Path page, String link) throws IOException {
        String[] parts = link.split("#", 2);
        Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
        return Files.exists(target) && (parts.length == 1 || anchors(target).contains(parts[1]));
    }

    /** GitHub lower-cases a heading, drops its punctuation and turns spaces into hyphens. */
    private static List<String> anchors(Path page) throws IOException {
        return matches(HEADING, prose(page)).stream()
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\p{L}\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private static String prose(Path page) throws IOException {
        return CODE_BLOCK.matcher(Files.readString(page)).replaceAll("");
    }

    private static List<String> matches(Pattern pattern, String text) {
        return pattern.matcher(text).results().map(match -> match.group(1)).toList();
    }

    private static List<Path> files(String folder, int depth, String extension) throws IOException {
        try (Stream<Path> paths = Files.walk(Path.of(folder), depth)) {
            return paths.filter(path -> path.toString().endsWith(extension)).toList();
        }
    }
}
