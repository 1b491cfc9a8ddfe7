package io.clickhousex.http.signin;

import io.clickhousex.core.Requester;
import io.clickhousex.results.snapshot.SharedKeyFolder;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * The sign-ins that are in force, in the folder that replicas share. Each is one encrypted file, and one empty
 * <i>ticket</i> for the code or refresh token that may be used next. Whoever deletes the ticket has the turn, so no
 * list of used tokens grows, and a lost file ends a sign-in rather than reviving a token.
 */
record SessionStore(SharedKeyFolder folder, TokenSealer sealer, int capacity) {
    static final int CAPACITY = 20_000;
    static final int PER_PERSON = 20;

    private static final int HALF_ID = 24;
    private static final Pattern OURS = Pattern.compile("[0-9a-f]{" + 2 * HALF_ID + "}(\\..+)?");

    /** A state leads to one id, so that it cannot be used twice. */
    static String id(Requester.Subject person, String state) {
        return Stream.of(person.name(), state)
                .map(text -> DigestUtils.sha256Hex(text).substring(0, HALF_ID))
                .collect(Collectors.joining());
    }

    void begin(SignInSession session) {
        try {
            makeRoom(session.id());
            Files.createFile(file(session.id()));
        } catch (FileAlreadyExistsException used) {
            throw OAuthRefusal.signInAgain("This sign-in was completed before.");
        } catch (IOException e) {
            throw unusable(e);
        }
        release(session);
    }

    Optional<SignInSession> find(String id) {
        try {
            return sealer.open(TokenSealer.Purpose.SESSION, Files.readString(file(id)), SignInSession.class)
                    .filter(session ->
                            session.id().equals(id) && sealer.clock().instant().getEpochSecond() < session.endsAt());
        } catch (NoSuchFileException ended) {
            return Optional.empty();
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    /** True for exactly one of all the calls with this turn, on any replica. */
    boolean take(String id, int turn) {
        try {
            return Files.deleteIfExists(ticket(id, turn));
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    /** Saves a session, unless it was ended meanwhile, and lets its turn be taken. */
    void release(SignInSession session) {
        String sealed = sealer.seal(TokenSealer.Purpose.SESSION, session);
        try {
            Path pending = Files.createTempFile(folder.path(), session.id() + ".", null);
            try {
                Files.writeString(pending, sealed);
                if (!Files.exists(file(session.id()))) {
                    throw OAuthRefusal.signInAgain("This sign-in has ended.");
                }
                Files.move(pending, file(session.id()), StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(pending);
            }
            Files.createFile(ticket(session.id(), session.turn()));
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    void end(SignInSession session) {
        try {
            Files.deleteIfExists(file(session.id()));
            Files.deleteIfExists(ticket(session.id(), session.turn()));
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    static OAuthRefusal unusable(IOException fault) {
        return OAuthRefusal.unavailable("Its folder cannot be used: " + fault);
    }

    /** Removes what has expired and this person's least used. Nobody can push out somebody else's sign-in. */
    private void makeRoom(String id) throws IOException {
        List<File> files;
        try (Stream<Path> all = Files.list(folder.path())) {
            files = all.map(Path::toFile)
                    .filter(file -> OURS.matcher(file.getName()).matches())
                    .sorted()
                    .toList();
        }
        long oldest = sealer.clock()
                .instant()
                .minusSeconds(TokenSealer.Purpose.SESSION.seconds())
                .toEpochMilli();
        Map<String, Long> lastUse = new HashMap<>();
        files.stream()
                .filter(file -> file.getName().equals(idOf(file)))
                .forEach(file -> lastUse.put(file.getName(), file.lastModified()));
        lastUse.values().removeIf(time -> time < oldest);
        lastUse.entrySet().stream()
                .filter(entry -> entry.getKey().regionMatches(0, id, 0, HALF_ID))
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .skip(PER_PERSON - 1)
                .map(Map.Entry::getKey)
                .toList()
                .forEach(lastUse::remove);
        for (File file : files) {
            String name = idOf(file);
            // A listing may show the ticket of a sign-in that began during it, and miss the sign-in itself.
            if (!lastUse.containsKey(name) && (file.getName().equals(name) || !Files.exists(file(name)))) {
                Files.deleteIfExists(file.toPath());
            }
        }
        if (lastUse.size() >= capacity) {
            throw OAuthRefusal.unavailable(folder.path() + " holds " + capacity + " sign-ins, which is the limit.");
        }
    }

    private static String idOf(File file) {
        return file.getName().substring(0, 2 * HALF_ID);
    }

    private Path file(String id) {
        return folder.path().resolve(id);
    }

    private Path ticket(String id, int turn) {
        return folder.path().resolve(id + "." + turn);
    }
}
