package io.clickhousex.results.export;

import io.clickhousex.core.UserException;
import java.util.Arrays;
import java.util.Locale;

/** What a file's extension chooses. */
enum ExportFormat {
    CSV,
    TSV,
    JSONL,
    PARQUET,
    XLSX;

    static ExportFormat of(String name) {
        return Arrays.stream(values())
                .filter(format -> name.toUpperCase(Locale.ROOT).endsWith("." + format.name()))
                .findFirst()
                .orElseThrow(() -> new UserException("'file' must end in .csv, .tsv, .jsonl, .parquet or .xlsx."));
    }
}
