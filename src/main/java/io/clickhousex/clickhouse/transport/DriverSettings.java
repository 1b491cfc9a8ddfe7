package io.clickhousex.clickhouse.transport;

import com.clickhouse.client.api.ClientConfigProperties;
import com.clickhouse.client.api.query.QuerySettings;
import com.clickhouse.data.ClickHouseFormat;
import io.clickhousex.config.dsn.Dsn;
import io.clickhousex.config.dsn.TlsMode;

/** Puts a request and a login into the driver's terms. */
final class DriverSettings {
    private DriverSettings() {}

    static QuerySettings of(QueryRequest request, Dsn dsn, String queryId) {
        QuerySettings settings =
                new QuerySettings().setQueryId(queryId).setFormat(ClickHouseFormat.valueOf(request.format()));
        request.settings().forEach(settings::serverSetting);
        // As settings, because the driver would escape parameters a second time.
        request.statement().parameters().forEach((name, value) -> settings.serverSetting("param_" + name, value));
        if (!dsn.options().roles().isEmpty()) {
            settings.setDBRoles(dsn.options().roles());
        }
        if (dsn.options().compress().orElse(false)) {
            settings.httpHeader("Accept-Encoding", "gzip");
        }
        settings.setOption(ClientConfigProperties.USER.getKey(), dsn.user());
        settings.setOption(ClientConfigProperties.PASSWORD.getKey(), dsn.password());
        // Basic authentication ends the user's name at its first colon.
        settings.setOption(
                ClientConfigProperties.HTTP_USE_BASIC_AUTH.getKey(), !dsn.user().contains(":"));
        settings.setOption(
                ClientConfigProperties.SSL_AUTH.getKey(),
                dsn.options().tlsMode().filter(TlsMode.MUTUAL::equals).isPresent());
        dsn.options().accessToken().ifPresent(token -> settings.httpHeader("Authorization", "Bearer " + token));
        return settings;
    }
}
