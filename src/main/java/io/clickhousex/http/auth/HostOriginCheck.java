package io.clickhousex.http.auth;

import static io.clickhousex.config.setting.ServerSettings.HTTP_ALLOWED_HOSTS;
import static io.clickhousex.config.setting.ServerSettings.HTTP_ALLOWED_ORIGINS;
import static io.clickhousex.config.setting.ServerSettings.HTTP_TRUSTED_PROXIES;

import io.clickhousex.config.Config;
import io.clickhousex.core.MessageVocabulary;
import io.clickhousex.core.UserException;
import io.clickhousex.http.exchange.HttpRefusal;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.eclipse.jetty.ee11.servlet.ServletContextRequest;

/** Checks where a request is addressed and which page sent it, so that a web page cannot borrow a browser's reach. */
public record HostOriginCheck(AllowList hosts, AllowList origins, List<CidrRange> proxies, MessageVocabulary words) {
    public static HostOriginCheck of(Config config, InetAddress bound, MessageVocabulary words) {
        List<CidrRange> proxies = new ArrayList<>();
        for (String entry : config.get(HTTP_TRUSTED_PROXIES)) {
            proxies.add(
                    CidrRange.parse(entry)
                            .orElseThrow(
                                    () -> new UserException(
                                            HTTP_TRUSTED_PROXIES.variable(words) + ": entry " + (proxies.size() + 1)
                                                    + " is not valid. Write an address, or a network such as 10.0.0.0/8; no name, * or /0.")));
        }
        return new HostOriginCheck(AllowList.hosts(config, bound), AllowList.origins(config), proxies, words);
    }

    /** Returns the scheme and host by which the client reached us. */
    public String admit(HttpServletRequest request, HttpServletResponse response) {
        boolean proxied = isFromProxy(request);
        String header = proxied && request.getHeader("X-Forwarded-Host") != null ? "X-Forwarded-Host" : "Host";
        List<String> host = Collections.list(request.getHeaders(header));
        if (host.size() != 1 || !hosts.allows(host.get(0))) {
            throw new HttpRefusal(
                    421, "Send one " + header + " that is listed in " + HTTP_ALLOWED_HOSTS.variable(words) + ".");
        }
        List<String> origin = Collections.list(request.getHeaders("Origin"));
        if (!origin.isEmpty()) {
            if (origin.size() > 1 || !origins.allows(origin.get(0))) {
                throw new HttpRefusal(
                        403, "This Origin is not allowed. Add it to " + HTTP_ALLOWED_ORIGINS.variable(words) + ".");
            }
            response.setHeader("Access-Control-Allow-Origin", origin.get(0));
            response.setHeader("Access-Control-Expose-Headers", "Mcp-Session-Id, WWW-Authenticate, Retry-After");
        }
        boolean secure = request.isSecure() || (proxied && "https".equals(request.getHeader("X-Forwarded-Proto")));
        return (secure ? "https://" : "http://") + host.get(0);
    }

    /** A browser asks leave, without credentials, before a listed page may call. */
    public static boolean answersPreflight(HttpServletRequest request, HttpServletResponse response) {
        if (!request.getMethod().equals("OPTIONS") || request.getHeader("Origin") == null) {
            return false;
        }
        response.setStatus(204);
        response.setHeader("Access-Control-Allow-Methods", "GET, POST, DELETE");
        response.setHeader("Access-Control-Allow-Headers", request.getHeader("Access-Control-Request-Headers"));
        response.setHeader("Access-Control-Max-Age", "600");
        return true;
    }

    private boolean isFromProxy(HttpServletRequest request) {
        return ServletContextRequest.getServletContextRequest(request)
                                .getConnectionMetaData()
                                .getRemoteSocketAddress()
                        instanceof InetSocketAddress peer
                && proxies.stream().anyMatch(network -> network.contains(peer.getAddress()));
    }
}
