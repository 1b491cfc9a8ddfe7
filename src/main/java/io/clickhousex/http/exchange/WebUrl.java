package io.clickhousex.http.exchange;

import com.google.common.net.InetAddresses;
import io.clickhousex.config.Config;
import io.clickhousex.config.setting.Setting;
import io.clickhousex.core.UserException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Optional;

/** The URLs that settings and an issuer's metadata give. */
public final class WebUrl {
    private WebUrl() {}

    public static Optional<URI> of(Config config, Setting<Optional<String>> setting) {
        return config.get(setting)
                .map(text -> parse(text)
                        .filter(url -> url.getRawQuery() == null)
                        .orElseThrow(() -> new UserException(setting.variable()
                                + " is not a plain URL. Write https://host/path, with no login, query or fragment.")));
    }

    /** The same for a URL whose answers decide who may call. It may have a query. */
    public static Optional<URI> protectedUrl(Config config, Setting<Optional<String>> setting) {
        return config.get(setting)
                .map(
                        text -> parse(text)
                                .filter(WebUrl::isProtected)
                                .orElseThrow(
                                        () -> new UserException(
                                                setting.variable()
                                                        + " must start with https://, unless it is on this machine, and hold no login or fragment.")));
    }

    public static Optional<URI> parse(String text) {
        try {
            return Optional.of(new URI(text))
                    .filter(url -> text.matches("https?://\\p{Graph}+") && url.getHost() != null)
                    .filter(url -> url.getRawUserInfo() == null && url.getRawFragment() == null);
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
    }

    /** Whether nobody on the network can alter what it serves. */
    public static boolean isProtected(URI url) {
        return url.getScheme().equals("https") || isLoopback(url);
    }

    public static boolean isLoopback(URI url) {
        String host = url.getHost();
        return host.equalsIgnoreCase("localhost")
                || (InetAddresses.isUriInetAddress(host)
                        && InetAddresses.forUriString(host).isLoopbackAddress());
    }

    /** RFC 8414 and RFC 9728 put the well-known part between the host and the path. */
    public static String wellKnown(URI url, String name) {
        return url.getScheme() + "://" + url.getRawAuthority() + "/.well-known/" + name
                + withoutSlash(url.getRawPath());
    }

    /** The part of the public URL's path that a proxy removes. */
    public static String prefix(URI publicUrl) {
        return publicUrl.getRawPath().replaceFirst("(" + HttpRoute.MCP_PATH + ")?/?$", "");
    }

    /** As a browser writes it in {@code Origin}. */
    public static String origin(URI url) {
        boolean isUsualPort =
                url.getPort() == -1 || url.getPort() == (url.getScheme().equals("https") ? 443 : 80);
        return url.getScheme() + "://" + url.getHost().toLowerCase(Locale.ROOT)
                + (isUsualPort ? "" : ":" + url.getPort());
    }

    public static String withoutSlash(String text) {
        return text.endsWith("/") ? text.substring(0, text.length() - 1) : text;
    }
}
