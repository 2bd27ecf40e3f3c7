package dev.muster.view.web;

import com.sun.net.httpserver.BasicAuthenticator;
import dev.muster.config.BadSetting;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.MessageDigest;

/** HTTP basic authentication by one password, under any user name. */
public final class PasswordAuthenticator extends BasicAuthenticator {
    private final byte[] password;

    private PasswordAuthenticator(String password) {
        super("Muster", StandardCharsets.UTF_8);
        this.password = password.getBytes(StandardCharsets.UTF_8);
    }

    /** Asks for the {@linkplain #password password in this file}. */
    public static PasswordAuthenticator read(Path file) {
        return new PasswordAuthenticator(password(file));
    }

    /**
     * Reads the file of {@code --password-file}, without the byte order mark and the line end that an editor adds.
     *
     * @throws BadSetting if it is unreadable, or is not one line
     */
    public static String password(Path file) {
        String password;
        try {
            password = Files.readString(file).replace("\uFEFF", "").strip();
        } catch (NoSuchFileException e) {
            throw bad(file, "no such file");
        } catch (IOException e) {
            throw bad(file, "not a readable file of UTF-8 text");
        }
        if (password.lines().count() != 1) {
            throw bad(file, (password.isEmpty() ? "it is empty" : "it has several lines") + "; put one password in it");
        }
        return password;
    }

    private static BadSetting bad(Path file, String problem) {
        return new BadSetting("--password-file " + file + ": " + problem);
    }

    /** The comparison takes a time that depends only on the length of its first argument, which the client knows. */
    @Override
    public boolean checkCredentials(String user, String given) {
        return MessageDigest.isEqual(given.getBytes(StandardCharsets.UTF_8), password);
    }
}
