/** Reads the sheets of Excel workbooks, which the engine cannot. {@link WorkbookSheets} is the way in. */
@NullMarked
package io.clickhousex.catalog.files.workbook;

import org.jspecify.annotations.NullMarked;
