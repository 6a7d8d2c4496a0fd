package io.sealgrid.node.internal.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import com.google.common.io.Resources;
import java.io.IOException;
import java.net.URL;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpStatus;

/** The page and its libraries, all from the class path. */
final class PageFiles {
    private static final String OWN = "/io/sealgrid/node/internal/web/page/";

    /** The versions are those of {@code node/pom.xml}. */
    private static final Map<String, String> LIBRARIES = Map.of(
            "lit-html", "/META-INF/resources/webjars/lit-html/3.3.2/",
            "uplot", "/META-INF/resources/webjars/uplot/1.6.30/dist/");

    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");
    private static final Pattern PATH =
            Pattern.compile("/(?:lib/(?<library>lit-html|uplot)/)?(?<file>(?:[\\w-]+[./])+(?<type>html|js|css|svg))");

    private PageFiles() {}

    static Body at(String path) throws IOException {
        Matcher parts = PATH.matcher(path.equals("/") ? "/index.html" : path);
        URL file = parts.matches()
                ? PageFiles.class.getResource(
                        (parts.group("library") == null ? OWN : LIBRARIES.get(parts.group("library")))
                                + parts.group("file"))
                : null;
        if (file == null) {
            throw new Refusal(HttpStatus.NOT_FOUND_404, "there is no such page");
        }
        return Body.text(TYPES.getOrDefault(parts.group("type"), ""), Resources.toString(file, UTF_8));
    }

    /** Lets the page run its own files and its import map, and load nothing else. No other site may frame it. */
    static String securityPolicy() throws IOException {
        String importMap = Resources.toString(Resources.getResource(PageFiles.class, OWN + "index.html"), UTF_8)
                .replaceFirst("(?s).*<script type=\"importmap\">(.*?)</script>.*", "$1");
        return "default-src 'self'; script-src 'self' 'sha256-%s'; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
                .formatted(BaseEncoding.base64()
                        .encode(Hashing.sha256().hashString(importMap, UTF_8).asBytes()));
    }
}
