package io.clickhousex.clickhouse.transport;

import com.clickhouse.client.api.ServerException;
import io.clickhousex.config.Profile;
import io.clickhousex.config.dsn.Dsn;
import io.clickhousex.config.dsn.UnexpandedVariables;
import io.clickhousex.core.LoginHeaders;
import io.clickhousex.core.MessageTerm;
import io.clickhousex.core.UserException;
import io.clickhousex.core.UserMessage;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * A fault on the way to ClickHouse, with its likely cause and the mend. No text of the driver's or of a proxy's is
 * quoted, because it may hold the URL. A remote caller does not learn the address either.
 */
public final class ConnectionFailure extends UserException {
    /** What the fault means for the statement. */
    public enum Kind {
        /** It never reached the engine. */
        UNSENT,
        /** The login was not accepted. */
        REJECTED,
        /** A proxy or a sleeping service answered in the engine's place. */
        UNAVAILABLE,
        /** The connection closed before any answer, as a stale one does. */
        DROPPED,
        /** The answer broke off, or made no sense. */
        BROKEN
    }

    private static final Pattern STATUS = Pattern.compile("(?:Server returned '|Unexpected result status )(\\d{3})");
    private static final String HTTP_PORTS = "Use the HTTP port: 8123, or 8443 with https.";

    private final Kind kind;
    private final UserException fault;

    private ConnectionFailure(Kind kind, UserException fault, UserMessage mend) {
        super(fault.before(mend));
        this.kind = kind;
        this.fault = fault;
    }

    public Kind kind() {
        return kind;
    }

    /** The message without its mend. */
    UserException fault() {
        return fault;
    }

    /** Words the faults of one profile. */
    record Wording(Profile profile, Dsn dsn) {
        ConnectionFailure rejected() {
            if (profile.override().login().isPresent()) {
                String source = profile.logsInAsCaller() ? LoginHeaders.USER + " and " + LoginHeaders.KEY : "the login";
                return failure(Kind.REJECTED, "rejected the login", "Ask the user to check " + source + ".");
            }
            return failure(
                    Kind.REJECTED,
                    "rejected the login",
                    words -> UnexpandedVariables.inLogin(dsn).orElse("Check " + words.term(MessageTerm.LOGIN) + "."));
        }

        ConnectionFailure silent() {
            return failure(
                    Kind.BROKEN,
                    words -> "sent nothing within " + words.setting("send_receive_timeout"),
                    words -> "Raise it, or narrow the query.");
        }

        UserException notAnswering(Deadline deadline) {
            return failure(Kind.BROKEN, "is not answering", "Try again later.").after(deadline.cause());
        }

        ConnectionFailure brokenOff() {
            return failure(Kind.BROKEN, "broke off its answer", "Try again.");
        }

        ConnectionFailure foreign() {
            return failure(
                    Kind.BROKEN,
                    "does not answer as ClickHouse does",
                    words -> "Check " + words.setting("proxy_path") + ". " + HTTP_PORTS);
        }

        /** For an exception that the driver threw before the headers. */
        ConnectionFailure of(Throwable thrown) {
            String messages = String.join(
                    "\n",
                    ExceptionUtils.stream(thrown)
                            .map(cause -> String.valueOf(cause.getMessage()))
                            .toList());
            if (messages.contains("is for clickhouse-client")) {
                return failure(Kind.UNSENT, "is ClickHouse's native port", HTTP_PORTS);
            }
            Optional<Integer> status = status(thrown, messages);
            if (status.isPresent()) {
                return ofStatus(status.get());
            }
            if (messages.contains("Proxy authentication required")) {
                return ofStatus(407);
            }
            return has(thrown, SSLException.class) && !has(thrown, SocketTimeoutException.class)
                    ? ofTls(thrown, messages)
                    : ofSocket(thrown);
        }

        private ConnectionFailure ofStatus(int status) {
            String answered = "answered HTTP " + status;
            return switch (status) {
                case 502, 503, 504 ->
                    failure(Kind.UNAVAILABLE, answered, "The service may be waking or down. Try again later.");
                case 401, 403 -> failure(Kind.REJECTED, answered, "Check the login, and the server's allowed hosts.");
                case 407 -> failure(Kind.UNSENT, answered, "Give the proxy's user and password in its URL.");
                case 413, 414, 431 -> failure(Kind.UNSENT, answered, "Shorten the statement or its parameters.");
                case 429 -> failure(Kind.UNSENT, answered, "It is limiting requests. Try again later.");
                default ->
                    failure(
                            status < 500 ? Kind.UNSENT : Kind.BROKEN,
                            answered + ", not as ClickHouse does",
                            words -> "Check " + words.term(MessageTerm.SCHEME) + " and " + words.setting("proxy_path")
                                    + ". " + HTTP_PORTS);
            };
        }

        private ConnectionFailure ofTls(Throwable thrown, String messages) {
            if (messages.contains("Unsupported or unrecognized SSL message")) {
                return failure(
                        Kind.UNSENT,
                        "does not speak TLS",
                        words -> words.term(MessageTerm.TURN_TLS_OFF) + ", or the HTTPS port, usually 8443.");
            }
            if (has(thrown, SSLPeerUnverifiedException.class) || messages.contains("No subject alternative")) {
                return failure(
                        Kind.UNSENT,
                        "has a certificate for another name",
                        words -> "Set " + words.setting("server_host_name") + " to that name.");
            }
            if (has(thrown, CertificateException.class)) {
                return failure(
                        Kind.UNSENT,
                        "has a certificate that is expired or not trusted",
                        words -> "Give its authority's PEM file as " + words.setting("ca_cert") + ".");
            }
            return has(thrown, SSLHandshakeException.class)
                    ? failure(
                            Kind.UNSENT,
                            "ended the TLS handshake",
                            words -> "Check the port, and if it wants a " + words.setting("client_cert") + ".")
                    : dropped();
        }

        private ConnectionFailure ofSocket(Throwable thrown) {
            if (has(thrown, UnknownHostException.class)) {
                return failure(
                        Kind.UNSENT, "is not a known host", words -> "Check " + words.term(MessageTerm.HOST) + ".");
            }
            // Only connecting and the TLS handshake have a socket timeout.
            if (has(thrown, SocketTimeoutException.class) || has(thrown, NoRouteToHostException.class)) {
                return failure(
                        Kind.UNSENT,
                        "could not be reached",
                        words -> "Check " + words.term(MessageTerm.SCHEME)
                                + ", the network and the server's allowed addresses, or raise "
                                + words.setting("connect_timeout") + ".");
            }
            if (has(thrown, ConnectException.class)) {
                UserMessage mend = words -> dsn.options().proxy().isPresent()
                        ? "Start the proxy, or mend its address."
                        : "Start ClickHouse, or mend " + words.term(MessageTerm.ADDRESS) + ". " + HTTP_PORTS;
                return failure(Kind.UNSENT, "refused the connection", mend);
            }
            return dropped();
        }

        private ConnectionFailure dropped() {
            // Under TLS 1.3 a server judges the client's certificate only after the request has left.
            UserMessage mend = words -> dsn.secure()
                    ? "Try again, or check if it wants a " + words.setting("client_cert") + "."
                    : "Try again, or check " + words.term(MessageTerm.SCHEME) + ". " + HTTP_PORTS;
            return failure(Kind.DROPPED, "closed the connection without an answer", mend);
        }

        private ConnectionFailure failure(Kind kind, String fault, String mend) {
            return failure(kind, fault, words -> mend);
        }

        private ConnectionFailure failure(Kind kind, String fault, UserMessage mend) {
            return failure(kind, words -> fault, mend);
        }

        private ConnectionFailure failure(Kind kind, UserMessage fault, UserMessage mend) {
            if (dsn.embedded().isPresent() && kind != Kind.REJECTED) {
                String stopped = "The embedded engine of profile '" + profile.name() + "' stopped answering.";
                return new ConnectionFailure(
                        kind,
                        new UserException(stopped),
                        words -> "Try again: it restarts if it has died, and a temporary database then starts empty.");
            }
            String via = dsn.options()
                    .proxy()
                    .map(proxy -> " (through " + proxy + ")")
                    .orElse("");
            return new ConnectionFailure(
                    kind,
                    new UserException(
                            words -> "Profile '" + profile.name() + "': " + dsn.address() + via + " " + fault.in(words)
                                    + ".",
                            words -> "Profile '" + profile.name() + "': its server " + fault.in(words) + "."),
                    mend);
        }

        private static Optional<Integer> status(Throwable thrown, String messages) {
            if (thrown instanceof ServerException answer) {
                return Optional.of(answer.getTransportProtocolCode());
            }
            Matcher status = STATUS.matcher(messages);
            return status.find() ? Optional.of(Integer.valueOf(status.group(1))) : Optional.empty();
        }

        private static boolean has(Throwable thrown, Class<? extends Throwable> type) {
            return ExceptionUtils.indexOfType(thrown, type) >= 0;
        }
    }
}
