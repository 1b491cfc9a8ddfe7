package io.clickhousex.setup.connection;

import io.clickhousex.config.Profile;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.MessageTerm;
import io.clickhousex.core.MessageVocabulary;
import io.clickhousex.core.UserException;
import java.io.PrintStream;
import java.util.Optional;
import org.apache.commons.lang3.SystemUtils;

/** Asks for an address and a login until they work. */
public final class ConnectionQuestions {
    private static final int ATTEMPTS = 3;
    private static final char UNDECODED = 0xFFFD;
    private static final String GIVING_UP = " Nothing was changed. Run setup again, or add --no-connect to do without.";

    /** The person has typed no DSN, and must not escape the password. */
    private static final MessageVocabulary AS_ASKED = new MessageVocabulary() {
        @Override
        public String setting(String name) {
            return ProfileSettings.ALL.stream().anyMatch(field -> field.key().equals(name))
                    ? name
                    : "?" + name + "=... in the address";
        }

        @Override
        public String dsnOption(String name) {
            return "The address's " + name;
        }

        @Override
        public String term(MessageTerm term) {
            return switch (term) {
                case LOGIN -> "the user and the password";
                case HOST, ADDRESS -> "the address";
                default -> MessageVocabulary.OURS.term(term);
            };
        }
    };

    private final TerminalPrompt terminal;
    private final Profile profile;
    private final PrintStream advice;
    private TypedAddress offered;

    /** The profile lacks a DSN. Its other fields take part in the trial, as they will in the server. */
    public ConnectionQuestions(TerminalPrompt terminal, Profile profile, PrintStream advice) {
        this.terminal = terminal;
        this.profile = profile;
        this.advice = advice;
        offered = TypedAddress.parse("localhost", profile.environment());
    }

    /** Throws a {@link UserException} if the input ends, or no attempt works. */
    public String workingDsn() {
        advice.println("Give ClickHouse's HTTP address, such as https://host:8443/database, without the password.");
        if (!SystemUtils.IS_OS_WINDOWS) {
            advice.println("To query local files instead, give their folder, such as ~/data.");
        }
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            try {
                String dsn = askOnce();
                ConnectionTrial.run(profile.with(ProfileSettings.DSN, dsn), advice);
                return dsn;
            } catch (InputEnded ended) {
                advice.println();
                throw ended;
            } catch (UserException fault) {
                advice.println(fault.messageIn(AS_ASKED));
            }
        }
        throw new UserException("No connection worked in " + ATTEMPTS + " attempts." + GIVING_UP);
    }

    private String askOnce() {
        String typed = answer(terminal.ask("Address [" + offered + "]: "));
        TypedAddress address = typed.isBlank() ? offered : TypedAddress.parse(typed, profile.environment());
        if (!address.needsLogin()) {
            offered = address;
            return address.text();
        }
        String usualUser = address.dsn().user();
        String typedUser = answer(terminal.ask("User at " + address + " [" + usualUser + "]: "));
        String user = typedUser.isBlank() ? usualUser : typedUser.strip();
        offered = TypedAddress.parse(address.withLogin(user, ""), profile.environment());
        return profile.get(ProfileSettings.PASSWORD_FILE).isPresent()
                ? offered.text()
                : address.withLogin(user, answer(terminal.askSecret("Password (not shown): ")));
    }

    private static String answer(Optional<String> typed) {
        String text = typed.orElseThrow(InputEnded::new);
        if (text.indexOf(UNDECODED) >= 0) {
            throw new UserException("Java could not decode what you typed. Run setup with LC_ALL=C.UTF-8.");
        }
        return text;
    }

    private static final class InputEnded extends UserException {
        InputEnded() {
            super("The input ended before a connection was given." + GIVING_UP);
        }
    }
}
