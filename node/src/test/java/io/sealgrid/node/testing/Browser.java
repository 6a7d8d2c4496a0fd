package io.sealgrid.node.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;

/** A headless Chromium that is used by keyboard. It leaves pictures in {@code target/screenshots}. */
public final class Browser implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(90);
    private static final int WIDE = 1280;
    private static final int TABLET = 700;
    private static final int NARROW = 360;

    private final ChromeDriver driver;

    /** Skips the test if Chromium is not installed, but not in CI. */
    public static void require() {
        boolean installed =
                onPath("chromium").isPresent() && onPath("chromedriver").isPresent();
        assumeTrue(installed || System.getenv("CI") != null, "chromium and chromedriver were not found");
    }

    /** Downloads go to the folder. */
    public Browser(Path folder) {
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium").orElseThrow().toFile())
                .addArguments(
                        "--headless", "--disable-gpu", "--disable-quic", "--disable-dev-shm-usage", "--hide-scrollbars")
                .addArguments("--disable-background-networking", "--disable-component-update", "--no-proxy-server")
                .addArguments("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
                .setExperimentalOption("prefs", Map.of("download.default_directory", folder.toString()));
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", Map.of("browser", "SEVERE"));
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(
                                onPath("chromedriver").orElseThrow().toFile())
                        .build(),
                options);
        resize(WIDE, 800);
    }

    public void open(String url) {
        driver.get(url);
    }

    public String url() {
        return String.valueOf(driver.getCurrentUrl());
    }

    /** Waits until the page shows all of these. Any white space counts as one space. */
    public void sees(String... texts) throws InterruptedException {
        await(String.join(", ", texts), () -> List.of(texts).stream().allMatch(text()::contains));
    }

    public void seesNo(String text) throws InterruptedException {
        await("no " + text, () -> !text().contains(text));
    }

    /** Waits for a link or button whose label begins so, and presses Enter on it. An open dialog hides the rest. */
    public void press(String label) throws InterruptedException {
        By control = By.xpath("//*[self::a or self::button][ancestor::dialog or not(//dialog)]"
                + "[starts-with(@aria-label, '%1$s') or starts-with(normalize-space(), '%1$s')]".formatted(label));
        await(label, () -> {
            try {
                Optional<WebElement> found =
                        driver.findElements(control).stream().findFirst();
                found.ifPresent(element -> element.sendKeys(Keys.ENTER));
                return found.isPresent();
            } catch (StaleElementReferenceException redrawn) {
                return false;
            }
        });
    }

    /** Into whatever has the focus. */
    public void type(CharSequence... keys) {
        driver.switchTo().activeElement().sendKeys(keys);
    }

    public int count(String selector) {
        return driver.findElements(By.cssSelector(selector)).size();
    }

    /** Takes a picture at the width of a phone, a tablet and a desk, and checks that nothing is cut off in any. */
    public void photograph(String name) throws IOException, InterruptedException {
        Path folder = Files.createDirectories(Path.of("target", "screenshots"));
        for (int width : List.of(NARROW, TABLET, WIDE)) {
            resize(width, 800);
            await(
                    name + " within a width of " + width,
                    () -> Boolean.TRUE.equals(
                            driver.executeScript(
                                    "return [...document.querySelectorAll('html, .card')].every(e => e.scrollWidth <= e.clientWidth)")));
            resize(
                    width,
                    Integer.parseInt(
                            String.valueOf(driver.executeScript("return document.documentElement.scrollHeight"))));
            Files.write(folder.resolve("%s-%d.png".formatted(name, width)), driver.getScreenshotAs(OutputType.BYTES));
        }
    }

    /** Scripts that failed, and whatever the security policy refused. A request that the server refused is none. */
    public List<String> errors() {
        return driver.manage().logs().get("browser").getAll().stream()
                .map(LogEntry::getMessage)
                .filter(message -> !message.matches(".*/api/.* Failed to load resource.*"))
                .toList();
    }

    @Override
    public void close() {
        driver.quit();
    }

    private String text() {
        return String.valueOf(driver.executeScript("return document.body.innerText"))
                .replaceAll("\\s+", " ");
    }

    private void resize(int width, int height) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    private void await(String what, BooleanSupplier condition) throws InterruptedException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.getAsBoolean()) {
            assertThat(System.nanoTime() - deadline)
                    .as(() -> "waiting for %s; the page says: %s; errors: %s".formatted(what, text(), errors()))
                    .isNegative();
            Thread.sleep(200);
        }
    }

    private static Optional<Path> onPath(String program) {
        return Splitter.on(':')
                .splitToStream(System.getenv().getOrDefault("PATH", ""))
                .map(folder -> Path.of(folder, program))
                .filter(Files::isExecutable)
                .findFirst();
    }
}
