package dev.muster.view.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.muster.testing.Child;
import dev.muster.testing.Replay;
import dev.muster.testing.Tools;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.NoSuchElementException;
import org.openqa.selenium.StaleElementReferenceException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.interactions.PointerInput;

/** Gives each test class a headless Chromium of its own, and the steps that a reader takes in it. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class InBrowser {
    ChromeDriver browser;

    @TempDir
    Path folder;

    @BeforeAll
    void startBrowser() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(Tools.chromium().toFile())
                .addArguments(
                        "--headless",
                        "--window-size=1400,1000",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        // With both programs named, Selenium downloads nothing and reports nothing.
        ChromeDriverService driver = new ChromeDriverService.Builder()
                .usingDriverExecutable(Tools.chromedriver().toFile())
                .usingPort(Tools.freePort())
                .withTimeout(Child.PATIENCE)
                .build();
        browser = new ChromeDriver(driver, options);
    }

    @AfterAll
    void stopBrowser() {
        if (browser != null) {
            browser.quit();
        }
    }

    @AfterEach
    void resetBrowser() {
        browser.get("about:blank");
        browser.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
    }

    void usePhone() {
        useScreen(390, 700, true);
    }

    void useLaptop() {
        useScreen(1280, 720, false);
    }

    private void useScreen(int width, int height, boolean mobile) {
        browser.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", mobile));
    }

    /** Serves the replay of a recording among the test resources. */
    WebServer serveReplay(String recording) throws Exception {
        return WebServerTest.serve(Replay.runIn(folder, Replay.resource(recording + ".ndjson.gz"), "", 1));
    }

    void open(WebServer server, String address) {
        browser.get(server.url() + "#" + address);
    }

    void eventually(Runnable step) {
        await().atMost(Child.PATIENCE)
                .ignoreExceptionsMatching(
                        e -> e instanceof NoSuchElementException || e instanceof StaleElementReferenceException)
                .untilAsserted(step::run);
    }

    String text(String selector) {
        return find(selector).getText();
    }

    void awaitText(String selector, String... texts) {
        eventually(() -> assertThat(text(selector)).contains(texts));
    }

    void click(String selector) {
        eventually(() -> find(selector).click());
    }

    WebElement find(String selector) {
        return browser.findElement(By.cssSelector(selector));
    }

    List<String> texts(String selector) {
        return browser.findElements(By.cssSelector(selector)).stream()
                .map(WebElement::getText)
                .toList();
    }

    void awaitTitle(String title) {
        eventually(() -> assertThat(browser.getTitle()).isEqualTo(title));
    }

    void tap(String selector) {
        eventually(() -> new Actions(browser)
                .setActivePointer(PointerInput.Kind.TOUCH, "finger")
                .click(find(selector))
                .perform());
    }

    void press(CharSequence key) {
        new Actions(browser).sendKeys(key).perform();
    }

    void search(String text) {
        find("#search").sendKeys(Keys.chord(Keys.CONTROL, "a"), text);
        eventually(() -> assertThat(text("h1")).isEqualTo("Search " + text));
    }

    WebElement focused() {
        return browser.switchTo().activeElement();
    }

    void scrollTo(String selector) {
        eventually(() -> browser.executeScript("arguments[0].scrollIntoView({block: 'center'})", find(selector)));
    }

    long scrolled() {
        return (Long) browser.executeScript("return Math.round(scrollY)");
    }

    /** How far below the top of the screen the element begins. */
    long top(String selector) {
        return (Long)
                browser.executeScript("return Math.round(arguments[0].getBoundingClientRect().top)", find(selector));
    }

    /** Waits until all of the element is on the screen, with nothing over its middle. */
    void awaitInView(String selector) {
        eventually(() -> assertThat(browser.executeScript("""
                        const box = arguments[0].getBoundingClientRect();
                        return box.left >= 0 && box.top >= 0 && box.right <= visualViewport.width + 1 && box.bottom <= visualViewport.height + 1
                          && arguments[0].contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
                        """, find(selector)))
                .as("%s is in view", selector)
                .isEqualTo(true));
    }
}
