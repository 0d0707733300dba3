import java.nio.file.*;

/** Programs that use what is outside the process. */
public class Surroundings extends Threads {
    static int count;

    public static void main(String[] args) throws Throwable {
        runCase(Surroundings.class, args[0]);
    }

    static void failsAlone() {
        System.exit(3);
    }

    static void passesAlone() {
        System.out.println("hidden");
    }

    static void echoes() throws Exception {
        System.out.println(new String(new java.io.FileInputStream(java.io.FileDescriptor.in).readNBytes(6)));
        together(() -> count++, () -> count++);
        String rest = new String(System.in.readAllBytes());
        check(rest.equals("second\n"));
        System.out.println(rest + "count " + count);
        if (count != 2) System.exit(3);
    }

    static void printsMuch() {
        System.out.println("a line\n".repeat(30_000) + "last");
        System.exit(3);
    }

    static void namesThread() {
        new Thread(() -> check(false), "a\u001b[2J").start();
    }

    static void leavesFolder() throws Exception {
        together(() -> { });
        Files.createDirectory(Path.of("made"));
    }

    static void startsChild() throws Exception {
        together(() -> { });
        new ProcessBuilder("sh", "-c", "exec >pipe; echo started; sleep 60").start().waitFor();
    }
}
