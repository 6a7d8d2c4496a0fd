package io.sealgrid.node.internal.web;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sealgrid.client.cluster.ClusterException;
import io.sealgrid.node.internal.console.FarmWatch;
import io.sealgrid.proofs.InvalidInputException;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks who asks, and then hands a request to the page's files, the queries or the actions. */
final class Routes extends Handler.Abstract {
    private static final Logger LOG = LoggerFactory.getLogger(Routes.class);
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String API = "/api/";
    private static final String BEARER = "Bearer ";

    private record Session(boolean readOnly, boolean loginRequired, boolean loggedIn, long nowMillis) {}

    private final Exposure exposure;
    private final FarmWatch farm;
    private final String policy;

    Routes(Exposure exposure, FarmWatch farm) throws IOException {
        this.exposure = exposure;
        this.farm = farm;
        policy = PageFiles.securityPolicy();
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws IOException {
        Body body;
        try {
            body = answer(request);
        } catch (Refusal | InvalidInputException | ClusterException failure) {
            response.setStatus(
                    switch (failure) {
                        case Refusal refusal -> refusal.status;
                        case InvalidInputException _ -> HttpStatus.BAD_REQUEST_400;
                        default -> HttpStatus.SERVICE_UNAVAILABLE_503;
                    });
            body = Body.json(Map.of("error", String.valueOf(failure.getMessage())));
        }
        response.getHeaders()
                .put(HttpHeader.CONTENT_TYPE, body.type())
                .put(HttpHeader.CACHE_CONTROL, "no-store")
                .put("Content-Security-Policy", policy)
                .put("X-Content-Type-Options", "nosniff")
                .put("Cross-Origin-Resource-Policy", "same-origin")
                .put("Referrer-Policy", "no-referrer");
        response.write(true, body.bytes(), callback);
        return true;
    }

    private Body answer(Request request) throws IOException {
        if (!exposure.isOwnName(Request.getServerName(request))) {
            throw new Refusal(
                    HttpStatus.MISDIRECTED_REQUEST_421,
                    "this console answers to localhost and its address; behind a proxy, it needs --behind-proxy");
        }
        String path = Request.getPathInContext(request);
        boolean reads = request.getMethod().equals("GET") || request.getMethod().equals("HEAD");
        if (!reads && !(request.getMethod().equals("POST") && path.startsWith(API))) {
            throw new Refusal(HttpStatus.METHOD_NOT_ALLOWED_405, "that method is not served here");
        }
        if (!path.startsWith(API)) {
            return PageFiles.at(path);
        }
        String site = request.getHeaders().get("Sec-Fetch-Site");
        if ("cross-site".equals(site) || "same-site".equals(site)) {
            throw new Refusal(HttpStatus.FORBIDDEN_403, "another site may not call the console");
        }
        String route = path.substring(API.length());
        return reads ? read(route, request) : change(route, request);
    }

    private Body read(String route, Request request) {
        if (route.equals("session")) {
            return Body.json(new Session(
                    exposure.login().isEmpty(),
                    exposure.lookingNeedsLogin(),
                    isLoggedIn(request),
                    System.currentTimeMillis()));
        }
        if (exposure.lookingNeedsLogin()) {
            requireLogin(request);
        }
        return new Queries(farm, Request.extractQueryParameters(request)).answer(route);
    }

    private Body change(String route, Request request) throws IOException {
        Login login = exposure.login()
                .orElseThrow(() ->
                        new Refusal(HttpStatus.FORBIDDEN_403, "this console is read-only: it has no --token-file"));
        if (route.equals("login")) {
            if (!login.isToken(content(request).path("token").asText().strip())) {
                LOG.warn("a login from {} has the wrong token", Request.getRemoteAddr(request));
                throw new Refusal(HttpStatus.UNAUTHORIZED_401, "that is not the token");
            }
            return Body.json(Map.of("session", login.openSession()));
        }
        requireLogin(request);
        if (route.equals("logout")) {
            login.closeSession(credential(request));
        } else {
            new Actions(farm, content(request), Request.getRemoteAddr(request)).perform(route);
        }
        return Body.json(Map.of());
    }

    private void requireLogin(Request request) {
        if (!isLoggedIn(request)) {
            throw new Refusal(HttpStatus.UNAUTHORIZED_401, "log in first");
        }
    }

    private boolean isLoggedIn(Request request) {
        return exposure.login()
                .filter(login -> login.accepts(credential(request)))
                .isPresent();
    }

    /** The page uses a header of its own, which leaves the usual one to a proxy's login. */
    private static String credential(Request request) {
        String usual = Objects.requireNonNullElse(request.getHeaders().get(HttpHeader.AUTHORIZATION), "");
        return Objects.requireNonNullElse(
                request.getHeaders().get("Sealgrid-Session"),
                usual.startsWith(BEARER) ? usual.substring(BEARER.length()) : "");
    }

    private static JsonNode content(Request request) throws IOException {
        try {
            return JSON.readTree(Request.asInputStream(request));
        } catch (JsonProcessingException malformed) {
            throw new InvalidInputException("the request is not JSON", malformed);
        }
    }
}
