package io.clickhousex.http.exchange;

import io.clickhousex.core.Requester;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;

/**
 * A request that has passed authentication, and its response.
 *
 * @param origin the scheme and host by which the client reached us
 * @param caller whose limits it counts against
 * @param credentials a digest, which a request must share with this one to cancel it or to join its stream
 */
public record AuthenticatedRequest(
        HttpServletRequest request,
        HttpServletResponse response,
        String origin,
        Requester requester,
        String caller,
        String credentials) {
    public void require(String method) {
        if (!request.getMethod().equals(method)) {
            throw HttpRefusal.onlyMethod(method);
        }
    }
}
