package io.clickhousex.http.routes;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.clickhousex.clickhouse.LoginVerifier;
import io.clickhousex.config.Config;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.LoginHeaders;
import io.clickhousex.core.RemoteCaller;
import io.clickhousex.core.UserException;
import io.clickhousex.http.exchange.AuthenticatedRequest;
import io.clickhousex.http.exchange.HttpRefusal;
import io.clickhousex.http.exchange.HttpRoute;
import io.clickhousex.intercept.InterceptedCall;
import io.clickhousex.intercept.PluginChain;
import io.clickhousex.results.FileFaults;
import io.clickhousex.results.export.ExportLink;
import io.clickhousex.tools.api.AuditLog;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Hands an export to the caller who made it. To anyone else it does not exist. */
public record ExportRoute(Config config, LoginVerifier logins, Optional<PluginChain> plugins) implements HttpRoute {
    @Override
    public void serve(AuthenticatedRequest exchange) throws IOException {
        exchange.require("GET");
        CallContext call = CallContext.of(exchange.requester());
        ExportLink link = ExportLink.parse(exchange.request().getPathInfo()).orElseThrow(ExportRoute::unknown);
        try (FileChannel file = opened(exchange.request().getPathInfo(), link, call)) {
            HttpServletResponse response = exchange.response();
            response.setContentType("application/octet-stream");
            response.setHeader("Content-Disposition", "attachment; filename*=UTF-8''" + link.encodedName());
            response.setContentLengthLong(file.size());
            Channels.newInputStream(file).transferTo(response.getOutputStream());
        }
    }

    private FileChannel opened(String path, ExportLink link, CallContext call) {
        try {
            return AuditLog.record(
                            "exports/read",
                            call,
                            () -> located(path, link, call).map(ExportRoute::open),
                            Optional::isEmpty)
                    .orElseThrow(ExportRoute::unknown);
        } catch (PluginChain.Stopped stopped) {
            throw new HttpRefusal(403, stopped.getMessage());
        } catch (UserException failure) {
            throw new HttpRefusal(
                    failure instanceof LoginHeaders.Malformed ? 400 : 503, failure.messageFor(call.requester()));
        }
    }

    private Optional<Path> located(String path, ExportLink link, CallContext call) {
        Function<CallContext, Optional<Path>> locate = routed ->
                logins.owning(caller -> find(link, caller).isPresent(), routed).flatMap(owner -> find(link, owner));
        return plugins.isEmpty()
                ? locate.apply(call)
                : plugins.get()
                        .around(
                                new InterceptedCall<>(
                                        "exports/read", path, Map.of(), locate, file -> "", Optional::isEmpty),
                                call);
    }

    private static FileChannel open(Path file) {
        try {
            return FileChannel.open(file, NOFOLLOW_LINKS);
        } catch (IOException e) {
            throw new UserException("The export could not be read: " + FileFaults.cause(e) + ". Export it again.");
        }
    }

    private Optional<Path> find(ExportLink link, RemoteCaller owner) {
        return config.profiles().stream()
                .map(profile -> config.exportDir(profile).resolve(link.fileName(owner)))
                .filter(file -> Files.isRegularFile(file, NOFOLLOW_LINKS))
                .findFirst();
    }

    private static HttpRefusal unknown() {
        return new HttpRefusal(404, "You have no such export. Send the token and the login of the call that made it.");
    }
}
