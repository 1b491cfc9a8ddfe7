package io.clickhousex.http.signin;

import static io.clickhousex.config.setting.ServerSettings.HTTP_OAUTH_REDIRECT_URIS;

import com.google.common.base.Splitter;
import io.clickhousex.core.UserException;
import io.clickhousex.http.exchange.WebUrl;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Where a code may be sent: to HTTPS or to the person's own machine, unless the operator lists other places. */
record RedirectRules(List<Pattern> listed) {
    private static final Pattern ENTRY = Pattern.compile("([a-z][a-z0-9+.-]*://[^/?#@]+)(/.*)?");

    static RedirectRules of(List<String> entries) {
        List<Pattern> listed = new ArrayList<>();
        for (String entry : entries) {
            Matcher parts = ENTRY.matcher(entry);
            if (!parts.matches()) {
                throw new UserException(HTTP_OAUTH_REDIRECT_URIS.variable() + ": entry " + (listed.size() + 1)
                        + " is not valid. Write scheme://host or scheme://host/path, where * stands for any text.");
            }
            // In the host a star stops at the port, and in the port at the path.
            listed.add(Pattern.compile(glob(parts.group(1), "[\\w.-]*")
                    + (parts.group(2) == null ? "(/.*)?" : glob(parts.group(2), ".*"))));
        }
        return new RedirectRules(List.copyOf(listed));
    }

    boolean allows(URI uri) {
        String text = uri.toString();
        boolean isSafeWeb = WebUrl.parse(text).filter(WebUrl::isProtected).isPresent();
        if (listed.isEmpty()) {
            return isSafeWeb;
        }
        return (isSafeWeb || (!text.startsWith("http") && uri.getRawFragment() == null))
                && uri.normalize().equals(uri)
                && listed.stream().anyMatch(pattern -> pattern.matcher(text).matches());
    }

    /** Exact, except that a loopback URI without a port stands for whichever port the host finds free (RFC 8252). */
    static boolean matches(String registered, URI asked) {
        String text = asked.toString();
        return text.equals(registered)
                || (text.startsWith("http://")
                        && text.replaceFirst("^(http://[^/?]+):[0-9]+(?=[/?]|$)", "$1")
                                .equals(registered));
    }

    private static String glob(String text, String star) {
        return Splitter.on('*').splitToStream(text).map(Pattern::quote).collect(Collectors.joining(star));
    }
}
