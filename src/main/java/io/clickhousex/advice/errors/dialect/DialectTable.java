package io.clickhousex.advice.errors.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.advice.errors.text.RewriteRule;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** The rules of {@code dialects.txt}, which is read when the first error needs it. */
final class DialectTable {
    /** The sections of the file, which says what each holds. */
    enum Section {
        TABLES,
        SYNTAX,
        DIFFERENT,
        MISSING,
        TYPES
    }

    record DialectRule(Section section, RewriteRule rule) {}

    static final List<DialectRule> RULES = read();

    private DialectTable() {}

    private static List<DialectRule> read() {
        List<DialectRule> rules = new ArrayList<>();
        Section section = Section.TABLES;
        try (InputStream in = DialectTable.class.getResourceAsStream("dialects.txt")) {
            for (String line : new String(in.readAllBytes(), UTF_8).lines().toList()) {
                if (line.matches("\\[[A-Z]+]")) {
                    section = Section.valueOf(line.substring(1, line.length() - 1));
                } else if (!line.isBlank() && !line.startsWith("#")) {
                    rules.add(new DialectRule(section, RewriteRule.of(line)));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return List.copyOf(rules);
    }
}
