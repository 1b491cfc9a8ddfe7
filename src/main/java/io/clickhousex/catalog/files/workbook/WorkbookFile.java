package io.clickhousex.catalog.files.workbook;

import io.clickhousex.core.UserException;

/**
 * A workbook whose path the guard has admitted.
 *
 * @param shown its path as the caller would write it, in quotes
 * @param version changes when the file does
 */
public record WorkbookFile(String path, String shown, String version) {
    UserException refused(String why) {
        return new UserException(shown + " " + why);
    }
}
