package io.clickhousex.clickhouse.transport;

import static org.assertj.core.api.Assertions.assertThat;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.internal.HttpAPIClientHelper;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.junit.jupiter.api.Test;

class DriverInternalsTest {
    /** Java 26 warns of a write to a final field, and a later one is to refuse it. Nothing is sent here. */
    @Test
    void ourHttpClientIsPutInWithoutWritingAFinalField() throws ReflectiveOperationException {
        Field slot = Client.class.getDeclaredField("httpClientHelper");
        Field client = HttpAPIClientHelper.class.getDeclaredField("httpClient");
        Field.setAccessible(new Field[] {slot, client}, true);
        CloseableHttpClient ours = HttpClients.createMinimal();
        try (Client driver = new Client.Builder()
                .addEndpoint("http://127.0.0.1:1")
                .setUsername("u")
                .setPassword("")
                .build()) {
            Object original = slot.get(driver);

            DriverInternals.replaceHttpClient(driver, ours);

            assertThat(Modifier.isFinal(slot.getModifiers())).isFalse();
            assertThat(client.get(original)).isNotSameAs(ours);
            assertThat(client.get(slot.get(driver))).isSameAs(ours);
        }
    }
}
