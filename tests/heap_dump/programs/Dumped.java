import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;

/** Builds a heap for reader/DescribeDump.java. With a path and `live` or `all` it dumps that, and otherwise runs out of memory. */
public class Dumped {
    interface NeverInitialised {
        short SMALL = -2;
        double LARGE = 1e100;
    }

    static class Base implements NeverInitialised {
        static long inherited = 1L << 40;
        int shadowed = 1;
        Object link;
    }

    static class Values extends Base {
        static final String CONSTANT = "a constant";
        static double ratio = -0.25;
        int shadowed = 2;
        boolean z = true;
        byte b = -3;
        char c = '\u20ac';
        short s = -300;
        float f = 1.5f;
        long j = Long.MIN_VALUE + 5;
        double d = Math.PI;
        String latin = "caf\u00e9";
        String wide = "\u03c0 r\u00b2";
        Class<?> type = Base.class;
        Class<?> primitive = int.class;
        Object[] arrays = {new boolean[] {true, false}, new byte[] {-1, 2}, new char[] {'a', '\u03c0'}, new short[] {-2, 258},
            new int[] {-7, 1 << 24}, new long[] {1L << 33, -1}, new float[] {0.5f}, new double[] {-2.5}, new int[0],
            new String[][] {{"x", null}}, null};
        WeakReference<Object> weak = new WeakReference<>(latin);
    }

    static class Node {
        long number;
        Node left;
        Node right;
        short[] payload;
    }

    static class Held {
        final String by;

        Held(String by) {
            this.by = by;
        }
    }

    static class Garbage {}

    public static class Plugin {
        static Object state = new StringBuilder("held by a plugin");
    }

    static class PluginLoader extends ClassLoader {
        PluginLoader() throws Exception {
            try (InputStream in = Dumped.class.getResourceAsStream("Dumped$Plugin.class")) {
                byte[] bytes = in.readAllBytes();
                Class.forName(defineClass(null, bytes, 0, bytes.length).getName(), true, this);
            }
        }
    }

    static Values values = new Values();
    static PluginLoader loader;
    static Node[] graph = new Node[30_000];
    // Each of these takes several of the file's blocks.
    static long[] manyLongs = new long[400_001];
    static Object[] manyReferences = new Object[300_001];
    static volatile boolean rests;
    static volatile Object sink;

    static int inner(Held held) {
        rest();
        return held.by.length();
    }

    static int middle(Held other) {
        Held held = new Held("middle");
        return inner(other) + held.by.length();
    }

    static int outer() {
        Held held = new Held("outer");
        sink = held;
        sink = null;
        return middle(new Held("inner")) + held.by.length();
    }

    static void rest() {
        do {
            LockSupport.parkNanos(rests ? Long.MAX_VALUE : 0);
        } while (rests && Thread.currentThread().getName().equals("holder"));
    }

    public static void main(String[] arguments) throws Exception {
        values.link = values;
        loader = new PluginLoader();
        Random random = new Random(19);
        for (int i = 0; i < graph.length; i++) graph[i] = new Node();
        for (Node node : graph) {
            node.number = random.nextLong();
            node.left = graph[random.nextInt(graph.length)];
            node.right = random.nextBoolean() ? null : graph[random.nextInt(graph.length)];
            node.payload = new short[random.nextInt(40)];
            for (int i = 0; i < node.payload.length; i++) node.payload[i] = (short) random.nextInt();
        }
        for (int i = 0; i < manyLongs.length; i++) manyLongs[i] = random.nextLong();
        for (int i = 0; i < manyReferences.length; i += 3) manyReferences[i] = graph[i % graph.length];

        for (int i = 0; i < 30_000; i++) outer();
        rests = true;
        Thread holder = new Thread(Dumped::outer, "holder");
        holder.setDaemon(true);
        holder.start();
        while (holder.getState() != Thread.State.TIMED_WAITING) Thread.sleep(1);

        if (arguments.length == 0) {
            try {
                sink = new long[1 << 28];
            } catch (OutOfMemoryError error) {
                System.out.println("caught");
            }
            return;
        }
        HotSpotDiagnosticMXBean bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        System.gc();
        sink = new Garbage();
        sink = null;
        bean.dumpHeap(arguments[0], arguments[1].equals("live"));
    }
}
