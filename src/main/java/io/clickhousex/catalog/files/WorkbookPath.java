package io.clickhousex.catalog.files;

import io.clickhousex.catalog.files.workbook.WorkbookFile;
import io.clickhousex.catalog.files.workbook.WorkbookSheets;
import io.clickhousex.core.UserException;
import io.clickhousex.sql.FileRead;
import io.clickhousex.sql.InputTable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A path such as {@code book.xlsx :: Sheet name}, whose files the engine finds under the guard's rules. */
record WorkbookPath(DataFile named) {
    private static final int MAX_FILES = 100;

    InputTable table(String name) {
        if (named.read().givesColumns()) {
            throw new UserException(named.shown()
                    + " is a workbook, whose cells have their own types. Give only its path, and CAST a column.");
        }
        String[] parts = named.path().split("::", 2);
        return new WorkbookSheets(named.call())
                .table(name, named.shown(), files(), parts.length == 1 ? "" : parts[1].strip(), named.read());
    }

    /** Those of the first file, by the paths that name them. */
    Map<String, WorkbookSheets.Outline> sheets() {
        Map<String, WorkbookSheets.Outline> sheets = new LinkedHashMap<>();
        for (WorkbookSheets.Outline sheet : new WorkbookSheets(named.call()).outlines(files().get(0))) {
            sheets.put(at(books().path() + " :: " + sheet.name()).shown(), sheet);
        }
        return sheets;
    }

    DataFile books() {
        return at(named.path().split(" *::", 2)[0]);
    }

    private List<WorkbookFile> files() {
        // Excel keeps a lock file beside a workbook that is open.
        List<WorkbookFile> files = FileNotes.matches(books(), MAX_FILES + 1).stream()
                .filter(match ->
                        match.path().equals(books().path()) || !match.path().matches("(?s).*/(~\\$|\\.)[^/]*"))
                .map(match -> new WorkbookFile(match.path(), at(match.path()).shown(), match.toString()))
                .toList();
        if (files.isEmpty()) {
            throw new UserException("No such file: " + books().shown() + ". describe_schema lists the files.");
        } else if (files.size() > MAX_FILES) {
            throw new UserException(books().shown() + " matches over " + MAX_FILES + " workbooks. Narrow it.");
        }
        return files;
    }

    private DataFile at(String path) {
        return named.with(FileRead.of(path));
    }
}
