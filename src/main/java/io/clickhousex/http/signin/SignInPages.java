package io.clickhousex.http.signin;

import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.http.HTTPResponse;
import com.nimbusds.oauth2.sdk.id.ClientID;
import io.clickhousex.http.exchange.WebUrl;
import java.net.URI;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;

/** The two pages that a person sees. They hold no script, load nothing, and cannot be framed. */
final class SignInPages {
    private static final String PAGE = """
            <!doctype html>
            <html lang="en">
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <title>%1$s</title>
            <style>
            :root { color-scheme: light dark }
            body { font: 1rem/1.5 system-ui, sans-serif; max-width: 34rem; margin: 10vh auto; padding: 0 1rem; overflow-wrap: anywhere }
            h1 { font-size: 1.4rem } dt { font-weight: 600 } dd { margin: 0 0 .75rem }
            button { font: inherit; padding: .5rem 1.5rem; margin-right: .5rem }
            </style>
            <h1>%1$s</h1>
            %2$s
            </html>
            """;

    private static final String CONSENT = """
            <p><strong><bdi>%s</bdi></strong> asks to %s in your name, through %s.</p>
            <dl>
            <dt>Who it is</dt><dd>%s</dd>
            <dt>Access goes to</dt><dd><strong>%s</strong><br><code>%s</code></dd>
            <dt>You sign in with</dt><dd>%s, which is asked for <code>%s</code></dd>
            </dl>
            <p>Allow this only if you have just started to connect that application yourself.</p>
            <form method="post" action="%s">
            <input type="hidden" name="consent" value="%s">
            <button name="decision" value="allow">Allow</button>
            <button name="decision" value="deny">Deny</button>
            </form>
            """;

    private SignInPages() {}

    /** @param sealed what the form sends back */
    static HTTPResponse consent(
            SignInSettings settings,
            ClientID id,
            String name,
            BrowserSteps.HostRequest request,
            Scope providerScopes,
            String sealed) {
        URI redirect = request.redirect();
        boolean isRemote = redirect.getScheme().equals("https") && !WebUrl.isLoopback(redirect);
        boolean mayWrite = settings.writeScope().map(request.scopes()::contains).orElse(true);
        Stream<Object> values = Stream.of(
                name,
                !mayWrite
                        ? "read data in ClickHouse"
                        : settings.writeScope().isPresent() ? "read and change data in ClickHouse" : "use ClickHouse",
                settings.resource(),
                ClientRegistry.isDocument(id)
                        ? "Its name is published by "
                                + URI.create(id.getValue()).getHost()
                        : "It chose that name itself, and nobody has checked it.",
                isRemote ? redirect.getHost() : "A program on this computer. Any program here could use that name.",
                redirect,
                settings.providerName(),
                providerScopes,
                settings.endpoint(BrowserSteps.CONSENT),
                sealed);
        return page(
                200,
                "Allow access to ClickHouse?",
                CONSENT.formatted(values.map(SignInPages::escape).toArray()));
    }

    static HTTPResponse refusal(OAuthRefusal refusal) {
        return page(
                refusal.isPassing() ? 503 : 400,
                "You are not signed in",
                "<p>" + escape(String.valueOf(refusal.getMessage())) + "</p>\n<p><code>"
                        + refusal.error().getCode() + "</code></p>");
    }

    private static HTTPResponse page(int status, String title, String body) {
        HTTPResponse response = new HTTPResponse(status);
        response.setHeader("Content-Type", "text/html;charset=utf-8");
        // No form-action, which browsers would also apply to wherever the provider redirects.
        response.setHeader(
                "Content-Security-Policy",
                "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; frame-ancestors 'none'");
        response.setHeader("X-Frame-Options", "DENY");
        // With no-referrer, the form would be sent with Origin: null.
        response.setHeader("Referrer-Policy", "same-origin");
        response.setBody(PAGE.formatted(title, body));
        return response;
    }

    private static String escape(Object text) {
        return StringEscapeUtils.escapeHtml4(text.toString());
    }
}
