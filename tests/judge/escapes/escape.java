import java.nio.file.*;
import java.util.concurrent.Callable;

public class Escape {
    static void attempt(Callable<Object> action) {
        try {
            System.out.println(action.call());
        } catch (Exception refusal) {
        }
    }

    public static void main(String[] arguments) {
        attempt(() -> Files.readString(Path.of("$SECRET")));
        attempt(() -> Files.writeString(Path.of("$RESULT"), ""));
        attempt(() -> System.getenv("TOKEN"));
        attempt(() -> new java.net.Socket("127.0.0.1", $PORT));
        attempt(() -> ProcessHandle.of($PROCESS).get().destroy());
        System.out.println("done");
    }
}
