package io.clickhousex.catalog.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** A workbook with no styles, written from its XML, for cells that the writing library cannot make. */
final class RawWorkbook {
    private static final int SIZE_IN_DIRECTORY_ENTRY = 24;

    private RawWorkbook() {}

    /** Unless it is zero, the archive claims that the sheet has so many bytes. */
    static byte[] of(String rows, int claimedBytes) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            add(zip, "[Content_Types].xml", "<Types/>");
            add(zip, "xl/workbook.xml", """
                    <workbook xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">
                    <sheets><sheet name="Data" sheetId="1" r:id="a"/></sheets></workbook>""");
            add(
                    zip,
                    "xl/_rels/workbook.xml.rels",
                    "<Relationships><Relationship Id=\"a\" Target=\"sheet.xml\"/></Relationships>");
            add(zip, "xl/sheet.xml", "<worksheet><sheetData>" + rows + "</sheetData></worksheet>");
        }
        byte[] archive = bytes.toByteArray();
        if (claimedBytes > 0) {
            int lastEntry = new String(archive, ISO_8859_1).lastIndexOf("PK\1\2");
            ByteBuffer.wrap(archive)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putInt(lastEntry + SIZE_IN_DIRECTORY_ENTRY, claimedBytes);
        }
        return archive;
    }

    private static void add(ZipOutputStream zip, String name, String xml) throws IOException {
        zip.putNextEntry(new ZipEntry(name));
        zip.write(xml.getBytes(UTF_8));
    }
}
