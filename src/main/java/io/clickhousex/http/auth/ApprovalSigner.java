package io.clickhousex.http.auth;

import io.clickhousex.config.Config;
import io.clickhousex.config.setting.DestructiveMode;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.Requester;
import io.clickhousex.core.UserException;
import io.clickhousex.mcp.ApprovalForm;
import io.clickhousex.mcp.SdkDefaults;
import io.clickhousex.mcp.TransportContexts;
import io.clickhousex.results.snapshot.ApprovalFolder;
import io.modelcontextprotocol.modern.McpException;
import io.modelcontextprotocol.modern.server.HmacRequestStateCodec;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.modern.server.RequestStateCodec;
import io.modelcontextprotocol.spec.McpSchema.ErrorCodes;
import java.time.Clock;
import java.util.function.Function;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;
import org.jspecify.annotations.Nullable;

/** Signs a pending approval for its caller, with the key that all replicas share. */
public record ApprovalSigner(ApprovalFolder folder, Function<Requester, String> credentials, Clock clock)
        implements RequestStateCodec {
    /** Throws a {@link UserException} now if a profile will need the folder, and it cannot be used. */
    public static ApprovalSigner of(Config config, CallerIdentifier callers) {
        ApprovalFolder folder = new ApprovalFolder(config.snapshotDir());
        if (config.profiles().stream()
                .anyMatch(profile -> profile.allowsWrites()
                        && profile.get(ProfileSettings.DESTRUCTIVE) == DestructiveMode.CONFIRM)) {
            folder.key();
        }
        return new ApprovalSigner(folder, callers::credentialsOf, Clock.systemUTC());
    }

    @Override
    public String seal(McpRequestContext context, String state) {
        return codec(context).seal(context, state);
    }

    /** Null for a state that is altered, expired or another caller's. */
    @Override
    public @Nullable String open(McpRequestContext context, String sealed) {
        return codec(context).open(context, sealed);
    }

    /** The key is read each time, so that replicas still agree after the folder has been emptied. */
    private RequestStateCodec codec(McpRequestContext context) {
        Requester requester =
                TransportContexts.callIn(context.transportContext()).requester();
        byte[] key;
        try {
            key = folder.key();
        } catch (UserException failure) {
            throw new McpException(ErrorCodes.INTERNAL_ERROR, failure.messageFor(requester));
        }
        return HmacRequestStateCodec.builder()
                // A key for each caller, since the host can read whatever is in the state itself.
                .key(new HmacUtils(HmacAlgorithms.HMAC_SHA_256, key).hmac(credentials.apply(requester)))
                .ttl(ApprovalForm.PATIENCE)
                .clock(clock)
                .jsonMapper(SdkDefaults.MAPPER)
                .build();
    }
}
