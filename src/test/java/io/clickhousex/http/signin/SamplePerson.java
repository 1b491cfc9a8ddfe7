package io.clickhousex.http.signin;

import com.fasterxml.jackson.core.type.TypeReference;
import io.clickhousex.config.setting.SignInProvider;
import io.clickhousex.core.Json;
import java.util.Map;

/** Ann of example.com, who is one of the analysts, as each provider describes her. */
final class SamplePerson {
    private SamplePerson() {}

    static Map<String, Object> at(SignInProvider provider) {
        return Json.MAPPER.convertValue(Json.tree(json(provider)), new TypeReference<>() {});
    }

    private static String json(SignInProvider provider) {
        return switch (provider) {
            case ENTRA -> """
                {"sub": "ann", "email": "Ann@example.com", "xms_edov": true,
                 "preferred_username": "ann@example.com", "roles": ["analysts"]}""";
            case GOOGLE -> """
                {"sub": "1001", "email": "ann@example.com", "email_verified": true, "hd": "example.com"}""";
            case GITHUB -> """
                {"id": 1001, "orgs": [{"login": "Example"}],
                 "teams": [{"slug": "analysts", "organization": {"login": "Example"}}],
                 "emails": [{"email": "ann@home.test", "primary": true, "verified": true},
                            {"email": "ann@example.com", "primary": false, "verified": true},
                            {"email": "boss@other.test", "primary": false, "verified": false}]}""";
            default -> """
                {"sub": "ann", "email": "ann@example.com", "email_verified": true,
                 "groups": ["analysts", "Data Team"]}""";
        };
    }
}
