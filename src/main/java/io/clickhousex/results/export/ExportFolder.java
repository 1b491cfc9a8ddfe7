package io.clickhousex.results.export;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.clickhousex.config.input.Environment;
import io.clickhousex.core.UserException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Keeps the names that a caller chooses inside one folder. */
record ExportFolder(Path root) {
    private static final int MAX_NAME_CHARS = 200;

    /** Judged alike on every system, with the backslash and the colon that Windows gives a meaning. */
    private static final Pattern LEAVES = Pattern.compile("^/|^~|(^|/)\\.\\.(/|$)|[\\\\:]");

    private static final Pattern INVISIBLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}]");

    /** Windows refuses these characters, drops a final dot or space, and takes these names for devices. */
    private static final Pattern UNFIT_FOR_WINDOWS = Pattern.compile(
            "[<>\"|?*]|[^./][. ]+/|(^|/)[. ]{2,}/|(^|/) /"
                    + "|(^|/)(CON|PRN|AUX|NUL|CONIN\\$|CONOUT\\$|(COM|LPT)[0-9¹²³]) *[./]",
            Pattern.CASE_INSENSITIVE);

    static void requireFitForWindows(String name) {
        if (UNFIT_FOR_WINDOWS.matcher(name).find()) {
            throw new UserException(
                    "Windows allows no < > \" | ? * in a name, no dot or space at its end, and no device's"
                            + " name such as nul or con. Choose another 'file'.");
        }
    }

    static void requirePlain(String name) {
        if (name.length() > MAX_NAME_CHARS || INVISIBLE.matcher(name).find()) {
            throw new UserException("'file' must be at most " + MAX_NAME_CHARS + " printable characters.");
        }
        if (LEAVES.matcher(name).find()) {
            throw outside();
        }
    }

    /** Where the name leads. Nothing is there yet, and nothing is made. */
    Path target(String name) throws IOException {
        requirePlain(name);
        if (File.separatorChar == '\\') {
            requireFitForWindows(name);
        }
        Path target = root.resolve(Environment.literalPath(name));
        requireInside(target);
        if (Files.exists(target, NOFOLLOW_LINKS)) {
            throw taken();
        }
        return target;
    }

    /** Follows the links among those of the target's folders that exist. */
    void requireInside(Path target) throws IOException {
        Path folder = target.getParent();
        while (folder != null && !folder.equals(root) && !Files.exists(folder, NOFOLLOW_LINKS)) {
            folder = folder.getParent();
        }
        if (folder == null
                || (!folder.equals(root)
                        && !(Files.exists(folder) && folder.toRealPath().startsWith(root.toRealPath())))) {
            throw outside();
        }
    }

    static UserException taken() {
        return new UserException("That file exists, and an export never replaces one. Choose another name.");
    }

    private static UserException outside() {
        return new UserException("'file' must stay inside the export folder. Give a plain name, such as orders.csv.");
    }
}
