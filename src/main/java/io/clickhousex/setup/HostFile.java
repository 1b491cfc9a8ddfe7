package io.clickhousex.setup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;

import io.clickhousex.core.UserException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.AclFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.util.List;
import java.util.Optional;

/** A host's file, or the server's own. It is replaced in one step, since its reader may be running. */
record HostFile(Path path) {
    private static final int MAX_MEBIBYTES = 64;

    /**
     * Empty if there is no file yet.
     *
     * @throws UserException with the cause and the first half of a mend, if the file could not be put back whole
     */
    String read() throws IOException {
        if (Files.notExists(path, NOFOLLOW_LINKS)) {
            return "";
        }
        if (Files.notExists(path)) {
            throw new UserException("It is a link to nothing. Mend the link");
        }
        if (Files.exists(path) && !Files.isRegularFile(path)) {
            throw new UserException("It is not a file. Move it away");
        }
        if (Files.size(path) > MAX_MEBIBYTES << 20) {
            throw new UserException("It is over " + MAX_MEBIBYTES + " MiB. Shorten it");
        }
        boolean unix = path.getFileSystem().supportedFileAttributeViews().contains("unix");
        if (!Files.isWritable(path)
                || (unix && !Files.getPosixFilePermissions(path).contains(PosixFilePermission.OWNER_WRITE))) {
            throw new UserException("It is read-only. Make it writable");
        }
        if (unix && (int) Files.getAttribute(path, "unix:nlink") > 1) {
            throw new UserException("It has a hard link, which would keep the old text. Use a symbolic link");
        }
        try {
            String text = Files.readString(path);
            if (text.indexOf('\0') >= 0) {
                throw new CharacterCodingException();
            }
            return text;
        } catch (CharacterCodingException e) {
            throw new UserException("It is not UTF-8. Save it as that");
        }
    }

    /** Returns the backup, if there was something to keep. A link stays, and the file behind it changes. */
    Optional<Path> replace(String before, String after) throws IOException {
        return replace(before, after, true);
    }

    /** The same, for a text that only the file's owner may read. */
    Optional<Path> replacePrivately(String before, String after) throws IOException {
        return replace(before, after, false);
    }

    /** These two give a path and no cause. */
    static String describe(IOException fault) {
        if (fault instanceof AccessDeniedException) {
            return "This account has no access to " + fault.getMessage() + ".";
        }
        return fault.getMessage() + (fault instanceof FileAlreadyExistsException ? " is in the way." : ".");
    }

    private Optional<Path> replace(String before, String after, boolean keepsPermissions) throws IOException {
        boolean exists = Files.exists(path);
        Path target = exists ? path.toRealPath() : path;
        // Only its owner can read a temporary file, and these may hold secrets.
        Path draft = Files.createTempFile(Files.createDirectories(target.getParent()), ".setup-", ".tmp");
        try {
            if (!keepsPermissions) {
                dropInheritedAccess(draft);
            } else if (exists) {
                Files.copy(target, draft, REPLACE_EXISTING, COPY_ATTRIBUTES);
            }
            Files.write(draft, after.getBytes(UTF_8), TRUNCATE_EXISTING, SYNC);
            Optional<Path> backup = exists ? Optional.of(backUp(target)) : Optional.empty();
            if (!read().equals(before)) {
                throw new UserException("It changed meanwhile. Close the host");
            }
            Files.move(draft, target, ATOMIC_MOVE);
            return backup;
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** On Windows a temporary file is as open as its folder. */
    private static void dropInheritedAccess(Path file) throws IOException {
        AclFileAttributeView access = Files.getFileAttributeView(file, AclFileAttributeView.class);
        if (access != null) {
            access.setAcl(List.of(AclEntry.newBuilder()
                    .setType(AclEntryType.ALLOW)
                    .setPrincipal(access.getOwner())
                    .setPermissions(AclEntryPermission.values())
                    .build()));
        }
    }

    /** Beside the link rather than its target, which may be under version control. No backup is overwritten. */
    private Path backUp(Path target) throws IOException {
        for (int number = 1; ; number++) {
            Path backup = path.resolveSibling(path.getFileName() + "." + number + ".bak");
            if (!Files.exists(backup, NOFOLLOW_LINKS)) {
                return Files.copy(target, backup, COPY_ATTRIBUTES);
            }
        }
    }
}
