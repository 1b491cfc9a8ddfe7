package io.clickhousex.results.export;

import io.clickhousex.results.TextRows;
import java.io.IOException;

/** A format that is written from whole rows of text. */
interface RowWriter extends TextRows.Listener {
    void finish() throws IOException;
}
