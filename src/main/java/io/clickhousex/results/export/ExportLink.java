package io.clickhousex.results.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.clickhousex.core.RemoteCaller;
import io.clickhousex.core.UserException;
import java.net.URLEncoder;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How a remote caller names an export. No part of it but the extension reaches the file system.
 *
 * @param name what a download is saved as
 */
public record ExportLink(String id, String name) {
    public static final String FOLDER = "/exports/";

    private static final String PAGE = "html";
    private static final Pattern PATH = Pattern.compile(FOLDER + "([0-9a-f]{32})/([^/]+)");
    /** Proxies and shells give other characters a meaning. */
    private static final Pattern UNSAFE = Pattern.compile("[^\\p{L}\\p{M}\\p{N}._-]");

    /** Refuses the names that a local export would. */
    public static ExportLink create(String file) {
        ExportFormat.of(file);
        ExportFolder.requirePlain(file);
        return new ExportLink(newId(), UNSAFE.matcher(file).replaceAll("_"));
    }

    /** For a page of ours, whose name is plain already. */
    public static ExportLink ofPage(String stem) {
        return new ExportLink(newId(), stem + "." + PAGE);
    }

    /** Takes a URL's decoded path. */
    public static Optional<ExportLink> parse(String path) {
        Matcher parts = PATH.matcher(path);
        try {
            extension(path);
            return parts.matches() ? Optional.of(new ExportLink(parts.group(1), parts.group(2))) : Optional.empty();
        } catch (UserException noExport) {
            return Optional.empty();
        }
    }

    public String url(String baseUrl) {
        return baseUrl + FOLDER + id + "/" + encodedName();
    }

    public String encodedName() {
        return URLEncoder.encode(name, UTF_8);
    }

    public String fileName(RemoteCaller owner) {
        return owner.fileName(id + name) + "." + extension(name);
    }

    private static String newId() {
        return UUID.randomUUID().toString().replace("-", "");
    }

    private static String extension(String name) {
        return name.endsWith("." + PAGE) ? PAGE : ExportFormat.of(name).name().toLowerCase(Locale.ROOT);
    }
}
