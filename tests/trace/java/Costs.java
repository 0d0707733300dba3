import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;

/** Work whose cost is easy to get wrong. */
public class Costs {
    static class Lazy {
        static final int[] TABLE = new int[100];

        static {
            java.util.Arrays.fill(TABLE, 1);
        }
    }

    /** Its first call loads, links and initialises. */
    static int work() {
        Runnable nothing = () -> {};
        nothing.run();
        return Lazy.TABLE[0] + Math.max(1, 2) + ("n" + Lazy.TABLE.length).length();
    }

    static void fail(int depth) {
        if (depth == 0) {
            throw null;
        }
        fail(depth - 1);
    }

    static int recurse(int depth) {
        return depth == 0 ? 0 : recurse(depth - 1);
    }

    static void leaf(Object unused) {}

    /** Depends on hashes, on salts, and on when references are enqueued. */
    static void chance() {
        WeakHashMap<Object, byte[]> cache = new WeakHashMap<>();
        for (int i = 0; i < 30000; i++) {
            cache.put(new Object(), new byte[1000]);
        }
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        WeakReference<Object> reference = new WeakReference<>(new Object(), queue);
        System.gc();
        Runnable lambda = () -> {};
        System.out.println(Set.of(1, 2, 3, 4, 5, 6, 7) + " " + lambda + " " + (queue.poll() == reference));
    }

    public static void main(String[] args) {
        for (String job : args) {
            switch (job) {
                case "work" -> work();
                case "fail" -> {
                    try {
                        fail(2);
                    } catch (NullPointerException e) {
                        recurse(5);
                    }
                }
                case "deep" -> recurse(3000);
                case "callback" -> List.of(1, 2, 3).forEach(Costs::leaf);
                case "chance" -> chance();
                case "stubborn" -> {
                    Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
                    try {
                        for (;;) {}
                    } finally {
                        System.out.println("finally");
                    }
                }
                default -> throw new IllegalArgumentException(job);
            }
        }
    }
}
