package io.clickhousex.catalog.files.workbook;

import io.clickhousex.catalog.CompactText;
import io.clickhousex.core.MemoryBudget;
import io.clickhousex.core.UserException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.io.IOUtils;
import org.dhatim.fastexcel.reader.ReadableWorkbook;

/** Looks at a workbook's zip archive before any of its XML is parsed. */
final class WorkbookArchive {
    static final long MAX_UNPACKED_BYTES = 256 << 20;

    private static final int MAX_PARTS = 10_000;
    private static final String SAVE_AGAIN = " Save it from Excel as an Excel Workbook (.xlsx) without a password.";

    private WorkbookArchive() {}

    /** Refuses what cannot or must not be unpacked. Returns whether the workbook has styles. */
    static boolean admit(Path file, WorkbookFile book, MemoryBudget.Lease memory) throws IOException {
        byte[] start;
        try (InputStream in = Files.newInputStream(file)) {
            start = Arrays.copyOf(in.readNBytes(8), 8);
        }
        if (ReadableWorkbook.isOLE2Header(start)) {
            throw book.refused("is encrypted, or is in the old .xls format." + SAVE_AGAIN);
        } else if (!ReadableWorkbook.isOOXMLZipHeader(start)) {
            throw book.refused("is not a workbook, whatever its name. If it is text, name its format, as in file("
                    + book.shown() + ", 'CSVWithNames').");
        } else if (Files.size(file) > MAX_UNPACKED_BYTES) {
            throw tooLarge(book);
        }
        try (ZipFile zip = ZipFile.builder().setPath(file).get()) {
            List<ZipArchiveEntry> parts = Collections.list(zip.getEntries());
            if (parts.stream().anyMatch(part -> part.getGeneralPurposeBit().usesEncryption())) {
                throw book.refused("is encrypted." + SAVE_AGAIN);
            } else if (parts.size() > MAX_PARTS) {
                throw book.refused("has over " + MAX_PARTS + " parts. Save the sheet as CSV.");
            } else if (parts.stream().mapToDouble(ZipArchiveEntry::getSize).sum() > MAX_UNPACKED_BYTES) {
                throw tooLarge(book);
            }
            for (ZipArchiveEntry part : parts) {
                try (InputStream in = zip.getInputStream(part)) {
                    // The sizes are only the archive's claim.
                    if (IOUtils.skip(in, part.getSize() + 1) > part.getSize()) {
                        throw book.refused("unpacks to more than it declares, so it is not read.");
                    }
                }
            }
            // The reader keeps all of a workbook's distinct texts.
            long texts = 2
                    * parts.stream()
                            .filter(part -> isNamed(part, "sharedstrings"))
                            .mapToLong(ZipArchiveEntry::getSize)
                            .sum();
            if (texts > memory.capacity()) {
                throw book.refused(
                        "holds more text than fits in this server's memory. Save the sheet as CSV, or raise Java's -Xmx.");
            }
            memory.holdAtLeast(texts);
            return parts.stream().anyMatch(part -> isNamed(part, "styles"));
        }
    }

    static UserException damaged(WorkbookFile book) {
        return book.refused("is damaged, or is in a form that is not read here, such as Strict Open XML." + SAVE_AGAIN);
    }

    private static boolean isNamed(ZipArchiveEntry part, String name) {
        return part.getName().toLowerCase(Locale.ROOT).matches("(.*/)?" + name + "\\d*\\.xml");
    }

    private static UserException tooLarge(WorkbookFile book) {
        return book.refused("unpacks to over " + CompactText.bytes(MAX_UNPACKED_BYTES)
                + ", the limit for a workbook. Save the sheet as CSV.");
    }
}
