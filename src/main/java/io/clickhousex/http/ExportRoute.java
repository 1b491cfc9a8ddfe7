package io.clickhousex.http;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.clickhousex.clickhouse.Accounts;
import io.clickhousex.config.Config;
import io.clickhousex.config.Profile;
import io.clickhousex.config.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.Caller;
import io.clickhousex.core.Cancellation;
import io.clickhousex.core.Confirmation;
import io.clickhousex.core.Failure;
import io.clickhousex.core.LoginHeaders;
import io.clickhousex.results.FileFaults;
import io.clickhousex.results.export.ExportLink;
import io.clickhousex.tools.Audit;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Hands an export to the caller who made it. To anyone else it does not exist. */
record ExportRoute(Config config, Accounts accounts) implements Route {
    @Override
    public void serve(Exchange exchange) throws IOException {
        exchange.require("GET");
        CallContext call =
                new CallContext(new Cancellation(), message -> {}, Confirmation.UNAVAILABLE, exchange.requester());
        ExportLink link = ExportLink.parse(exchange.request().getPathInfo()).orElseThrow(ExportRoute::unknown);
        try (FileChannel file = opened(link, call)) {
            HttpServletResponse response = exchange.response();
            response.setContentType("application/octet-stream");
            response.setHeader("Content-Disposition", "attachment; filename*=UTF-8''" + link.encodedName());
            response.setContentLengthLong(file.size());
            Channels.newInputStream(file).transferTo(response.getOutputStream());
        }
    }

    private FileChannel opened(ExportLink link, CallContext call) {
        try {
            return Audit.record("exports/read", call, () -> open(link, call), Optional::isEmpty)
                    .orElseThrow(ExportRoute::unknown);
        } catch (Failure failure) {
            throw new Refusal(
                    failure instanceof LoginHeaders.Malformed ? 400 : 503, failure.messageFor(call.requester()));
        }
    }

    private Optional<FileChannel> open(ExportLink link, CallContext call) {
        Optional<Path> file =
                accounts.owning(caller -> find(link, caller).isPresent(), call).flatMap(owner -> find(link, owner));
        try {
            return file.isEmpty() ? Optional.empty() : Optional.of(FileChannel.open(file.get(), NOFOLLOW_LINKS));
        } catch (IOException e) {
            throw new Failure("The export could not be read: " + FileFaults.cause(e) + ". Export it again.");
        }
    }

    private Optional<Path> find(ExportLink link, Caller owner) {
        return config.profiles().stream()
                .map(profile -> folder(profile).resolve(link.fileName(owner)))
                .filter(file -> Files.isRegularFile(file, NOFOLLOW_LINKS))
                .findFirst();
    }

    private Path folder(Profile profile) {
        return profile.get(ProfileSettings.EXPORT_DIR).orElseGet(config::usualExportDir);
    }

    private static Refusal unknown() {
        return new Refusal(404, "You have no such export. Send the token and the login of the call that made it.");
    }
}
