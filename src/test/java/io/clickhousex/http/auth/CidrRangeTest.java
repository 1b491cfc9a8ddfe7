package io.clickhousex.http.auth;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.InetAddresses;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CidrRangeTest {
    @ParameterizedTest
    @CsvSource({
        "10.0.0.0/8, 10.255.0.1, true", "10.0.0.0/8, 11.0.0.0, false", "10.0.0.0/8, ::ffff:10.1.2.3, true",
        "::ffff:10.0.0.0/104, 10.1.2.3, true", "10.0.0.1, 10.0.0.1, true", "10.0.0.1, 10.0.0.2, false",
        "10.0.0.0/8, ::10.0.0.1, false", "fd00::/8, fd12::1, true", "::1, 127.0.0.1, false"
    })
    void aProxyRangeMatchesOnlyItsAddresses(String network, String peer, boolean matches) {
        assertThat(CidrRange.parse(network).orElseThrow().contains(InetAddresses.forString(peer)))
                .isEqualTo(matches);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "*",
                "cafe",
                "0.0.0.0/0",
                "::/0",
                "::ffff:0.0.0.0/96",
                "10.0.0.1/8",
                "10.0.0.0/33",
                "10.0.0.0/",
                "10.0.0"
            })
    void aMalformedOrUnlimitedProxyRangeIsRejected(String entry) {
        assertThat(CidrRange.parse(entry)).isEmpty();
    }
}
