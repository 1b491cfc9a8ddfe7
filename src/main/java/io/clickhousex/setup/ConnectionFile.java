package io.clickhousex.setup;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.clickhousex.config.Config;
import io.clickhousex.config.Profile;
import io.clickhousex.config.input.Environment;
import io.clickhousex.config.setting.NameRules;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.UserException;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.function.IOConsumer;

/** The server's own {@code config.json}, as the place of the default profile's DSN. */
record ConnectionFile(Path path, Environment environment) {
    /** Throws as {@link #save} would, so that nobody types a password in vain. */
    void requireEditable() {
        edit(before -> {
            if (!before.replace("\uFEFF", "").isBlank()) {
                requireUsable();
            }
            with(before, "");
        });
    }

    /** Leaves the rest of the text as it is, and the file to its owner alone. */
    void save(String dsn, PrintStream advice) {
        edit(before -> {
            Optional<Path> backup = new HostFile(path).replacePrivately(before, with(before, dsn));
            advice.println("Saved the connection in " + path + ", which only you can read.");
            backup.ifPresent(copy -> advice.println("The file as it was is " + copy + "."));
        });
    }

    /** The server skips a file that has a fault anywhere, and the DSN with it. */
    private void requireUsable() {
        try {
            Config.load(environment, Optional.of(path));
        } catch (UserException fault) {
            throw new UserException(fault.getMessage() + " Mend that");
        }
    }

    private void edit(IOConsumer<String> step) {
        try {
            step.accept(new HostFile(path).read());
        } catch (UserException cause) {
            throw unchanged(cause.getMessage());
        } catch (IOException e) {
            throw unchanged(HostFile.describe(e) + " Mend that");
        }
    }

    private UserException unchanged(String causeAndMend) {
        return new UserException(
                "The connection cannot be saved in " + path + ". " + causeAndMend + ", and run setup again.");
    }

    private static String with(String text, String dsn) {
        return EntryMerger.put(text, JsonSyntax.ofOwnConfig(), ConnectionFile::place, TextNode.valueOf(dsn));
    }

    /** Keys count in any case, so the file's own spelling is followed. */
    private static List<String> place(JsonNode document) {
        List<String> place = new ArrayList<>();
        JsonNode parent = document;
        for (String key : List.of("profiles", Profile.DEFAULT_NAME, ProfileSettings.DSN.key())) {
            String spelt = parent.propertyStream()
                    .map(Map.Entry::getKey)
                    .filter(name -> NameRules.fold(name).equals(key))
                    .findFirst()
                    .orElse(key);
            place.add(spelt);
            parent = parent.path(spelt);
        }
        return place;
    }
}
