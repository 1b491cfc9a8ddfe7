package io.clickhousex.catalog.files;

/**
 * One way in which a file is misread, with its mend.
 *
 * @param column the one that it concerns; empty for the whole file
 */
record FileFinding(String column, String text) {}
