package io.clickhousex.config.setting;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Names that users type: profiles, keys and variables. */
public final class NameRules {
    private static final Pattern PROFILE = Pattern.compile("[A-Za-z0-9]+");
    private static final Pattern SHOWABLE = Pattern.compile("[\\p{L}\\p{N}_$. -]{0,100}");

    private NameRules() {}

    public static String fold(String name) {
        return name.strip().toLowerCase(Locale.ROOT);
    }

    public static boolean isProfile(String name) {
        return PROFILE.matcher(name.strip()).matches();
    }

    /** Text that looks like no name may be a misplaced DSN, or may forge a log line. */
    public static String shown(String name) {
        return SHOWABLE.matcher(name).matches() ? name : "(not shown)";
    }

    /** A slip in the name of {@code credentials} or {@code role_map} would leave every caller with the DSN's login. */
    public static boolean resemblesCredentials(String key) {
        String lastWord = fold(shown(key.substring(key.lastIndexOf('_') + 1)));
        return LevenshteinDistance.getDefaultInstance().apply(lastWord, ProfileSettings.CREDENTIALS.key()) <= 2
                || fold(key).matches(".*(rol.*map|map.*rol).*");
    }

    public static Setting<?> nearest(List<Setting<?>> settings, String key) {
        LevenshteinDistance distance = LevenshteinDistance.getDefaultInstance();
        String typed = fold(shown(key));
        // Distance alone would match "timeout" to "dsn", because both are short. Of the names that hold it,
        // the one declared first is the most used.
        return settings.stream()
                .min(Comparator.<Setting<?>, Boolean>comparing(
                                setting -> !setting.key().contains(typed))
                        .thenComparing(
                                setting -> setting.key().contains(typed) ? 0 : distance.apply(typed, setting.key())))
                .orElseThrow();
    }
}
