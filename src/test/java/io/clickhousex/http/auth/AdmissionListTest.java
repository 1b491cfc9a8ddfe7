package io.clickhousex.http.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.config.setting.SignInProvider;
import io.clickhousex.core.Requester;
import io.clickhousex.core.VerifiedIdentity;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AdmissionListTest {
    private static final VerifiedIdentity ANN = new VerifiedIdentity(
            new Requester.Subject("https://id.test", "bob@example.com"),
            Optional.of("Ann@Example.com"),
            Set.of("Data Team", "other.test", "cy@example.com"),
            Set.of("Reader"));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ann@example.com",
                "ANN@example.COM",
                "@example.com",
                "*@example.com",
                "Example.com",
                "domain:example.com",
                "Data Team",
                "group:Data Team",
                "group:other.test",
                "Reader",
                "role:Reader"
            })
    void theseAdmitHer(String entry) {
        assertThat(AdmissionList.of(List.of("nobody", entry), SignInProvider.OIDC)
                        .admits(ANN))
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "nn@example.com",
                "bob@example.com",
                "cy@example.com",
                "@ample.com",
                "@example.co",
                "@mail.example.com",
                "other.test",
                "Data",
                "group:Reader",
                "role:Data Team"
            })
    void theseDoNot(String entry) {
        assertThat(AdmissionList.of(List.of(entry), SignInProvider.OIDC).admits(ANN))
                .isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "*",
                "@",
                "*.example.com",
                "group:",
                "grp:analysts",
                "ann@example.com bob@example.com",
                "ann@example.com;bob@example.com"
            })
    void theseAreNotEntries(String entry) {
        assertThatThrownBy(() -> AdmissionList.of(List.of("analysts", entry), SignInProvider.OIDC))
                .hasMessageContaining("entry 2 is not valid");
    }
}
