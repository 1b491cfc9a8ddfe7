package io.clickhousex.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GeneratedDocsTest {
    @Test
    void aStaleSectionFailsUntilItIsRewritten(@TempDir Path folder) throws IOException {
        Path doc = Files.writeString(folder.resolve("page.md"), "a\n<!-- generated: x -->\nold\n<!-- end: x -->\nb\n");

        assertThatThrownBy(() -> GeneratedDocs.check(doc, "x", "new", false)).hasMessageContaining("-Ddocs.update");
        assertThatThrownBy(() -> GeneratedDocs.check(doc, "y", "new", true)).hasMessageContaining("markers");
        GeneratedDocs.check(doc, "x", "new", true);

        GeneratedDocs.check(doc, "x", "new", false);
        assertThat(doc).hasContent("a\n<!-- generated: x -->\n\nnew\n\n<!-- end: x -->\nb\n");
    }
}
