package io.cdckit.tour;

import io.cdckit.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

/** Runs the Spring example's jar, so that Spring is never on this class path. */
public final class ChatApplicationTour implements Tour {
    @Override
    public void run(Stage stage) throws Exception {
        TestDatabase chat = stage.mysql("chat", ChatListenerTour.TABLE);
        Path state = stage.directory();

        stage.say("java -jar chat-application.jar starts, and a bean gets each change:");
        Jvm first = launch(stage, chat, state);
        int shown = show(stage, first, "Listening", 0);
        stage.execute(chat, ChatListenerTour.INSERT);
        shown = show(stage, first, "\"op\":\"c\"", shown);
        stage.execute(chat, ChatListenerTour.UPDATE);
        shown = show(stage, first, "\"op\":\"u\"", shown);

        stage.say("It gets SIGTERM, and the message is deleted while it is down:");
        first.stop();
        show(stage, first, "Closing", shown);
        stage.execute(chat, ChatListenerTour.DELETE);

        stage.say("It starts again from its directory, and gets only what it missed:");
        Jvm second = launch(stage, chat, state);
        stage.await("the application", () -> second.printed("\"op\":\"d\""));
        second.lines().stream()
                .filter(line -> !line.startsWith("Listening")) // which may come before or after
                .forEach(line -> stage.print("  " + line));
    }

    /** Starts the jar on this database and state directory. */
    public static Jvm launch(Stage stage, TestDatabase chat, Path state) throws IOException {
        Path root = Path.of(System.getProperty("cdckit.root", "."));
        return stage.launch(
                Map.of("CHAT_PASSWORD", chat.server().password()),
                "-jar",
                root.resolve("cdc-examples-spring/target/chat-application.jar").toString(),
                "--chat.url=" + chat.url(),
                "--chat.user=" + chat.server().user(),
                "--chat.state=" + state);
    }

    private static int show(Stage stage, Jvm application, String awaited, int shown)
            throws Exception {
        stage.await("the application", () -> application.printed(awaited));
        var lines = application.lines();
        lines.stream().skip(shown).forEach(line -> stage.print("  " + line));
        return lines.size();
    }
}
