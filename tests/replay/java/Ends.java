// Each argument ends the run in another way, after one line of output.
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import sun.misc.Unsafe;

public class Ends {
    static volatile long rounds;

    static native void exit(int status);

    static native void crash();

    static native Object useVmDirectly();

    static native void print(boolean flushes);

    static native void pin(int[] first, int[] second);

    static void signal(String name) throws Exception {
        new ProcessBuilder("sh", "-c", "sleep 0.3; kill -" + name + " " + ProcessHandle.current().pid()).redirectError(Redirect.INHERIT).start();
    }

    static void spin() {
        while (true) rounds++;
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("unruly_natives");
        if (args.length > 1) signal(args[1]);
        System.out.println("begun at " + System.nanoTime());
        switch (args[0]) {
            case "return" -> {}
            case "throw" -> throw new IllegalStateException("at " + System.nanoTime());
            case "halt" -> Runtime.getRuntime().halt(9);
            case "deadlock" -> new CountDownLatch(1).await();
            case "spin" -> spin();
            case "hook" -> {
                Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("after " + rounds)));
                spin();
            }
            case "sleep" -> Thread.sleep(3_600_000);
            case "nap" -> Thread.sleep(1500);
            case "native-exit" -> exit(5);
            case "native-crash" -> crash();
            case "unsafe-crash" -> {
                var field = Unsafe.class.getDeclaredField("theUnsafe");
                field.setAccessible(true);
                ((Unsafe) field.get(null)).putLong(8, 1);
            }
            case "unruly" -> System.out.println(useVmDirectly() != null);
            case "pin" -> {
                int[] both = new int[1000];
                pin(both, both);
                System.out.println(Arrays.hashCode(both) + " " + both[1]);
            }
            case "print" -> {
                print(true);
                print(false);
                System.out.println("from Java");
            }
            case "noise" -> {
                try (var in = Files.newInputStream(Path.of("/dev/urandom"))) {
                    for (int i = 0; i < 100; i++) System.out.println(Arrays.hashCode(in.readNBytes(50_000)));
                }
            }
            case "input" -> System.out.println(new String(System.in.readAllBytes()) + System.getenv("SECRET") + Ends.class.desiredAssertionStatus());
            default -> throw new IllegalArgumentException(args[0]);
        }
    }
}
