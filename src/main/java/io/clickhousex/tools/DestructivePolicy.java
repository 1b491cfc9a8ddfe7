package io.clickhousex.tools;

import static java.util.stream.Collectors.joining;

import io.clickhousex.config.Profile;
import io.clickhousex.config.setting.DestructiveMode;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.Confirmation;
import io.clickhousex.core.ConnectionOverride;
import io.clickhousex.core.Json;
import io.clickhousex.core.UserException;
import io.clickhousex.query.WeighedWrite;
import io.clickhousex.sql.WriteStatement;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Applies a profile's {@code destructive} field to a write. */
public final class DestructivePolicy {
    /** Controls and direction marks could hide part of a statement from the person who reads it. */
    private static final Pattern INVISIBLE = Pattern.compile("(?!\r\n)[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}&&[^\n\t]]");

    private DestructivePolicy() {}

    /** Returns only if the write may be sent. */
    public static void check(
            Profile profile, Optional<String> database, WeighedWrite write, Confirmation confirmation) {
        DestructiveMode policy = profile.get(ProfileSettings.DESTRUCTIVE);
        if (write.destructive().isEmpty() || policy == DestructiveMode.ALLOW) {
            return;
        }
        String refused = write.destructive().get() + " was not run: ";
        if (policy == DestructiveMode.REFUSE) {
            throw new UserException(refused + "profile '" + profile.name()
                    + "' refuses destructive statements. Ask the user to run it." + write.figures());
        }
        switch (confirmation.ask(
                visible(question(profile, database, write.statement())),
                write.figures().isEmpty() ? "" : visible("\n\nFindings:" + write.figures()))) {
            case APPROVED -> {}
            case DECLINED -> throw new UserException(refused + "the user did not approve it. Do not retry unasked.");
            case CANNOT_ASK ->
                throw new UserException(refused + "profile '" + profile.name()
                        + "' needs a person's approval, and this host cannot ask for one. Ask the user to run it."
                        + write.figures());
        }
    }

    private static String question(Profile profile, Optional<String> database, WriteStatement statement) {
        ConnectionOverride override = profile.override();
        return "Run this destructive statement on profile '" + profile.name() + "'"
                + override.address()
                        .map(address -> ", host " + Json.write(address))
                        .orElse("")
                + override.login()
                        .map(login -> ", as " + Json.write(login.user()))
                        .orElse("")
                + database.or(override::database)
                        .map(name -> ", database " + Json.write(name))
                        .orElse("") + "?\n\n" + statement.text()
                + (statement.parameters().isEmpty()
                        ? ""
                        : "\n\nParameters: " + Json.write(new TreeMap<>(statement.parameters())))
                + statement.inputs().stream()
                        .map(input -> "\n\n" + input.label() + ", from " + input.origin())
                        .collect(joining());
    }

    private static String visible(String text) {
        return INVISIBLE
                .matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(
                        "<U+%04X>".formatted(found.group().codePointAt(0))));
    }
}
