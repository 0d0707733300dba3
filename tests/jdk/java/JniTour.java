import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;

/**
 * Walks the JNI table with jni_tour.cpp, whose path is the first argument. A native throws AssertionError on a mismatch.
 * With a second argument, it also makes many calls beside collections.
 */
public class JniTour {
    static class Base {
        int kind() { return 1; }
    }

    static class Sample extends Base {
        static long total = 1L << 40;
        static Object shared;
        boolean z = true;
        byte b = -2;
        char c = '\uffee';
        short s = -3;
        int i = 4;
        volatile long j = -5;
        float f = 1.5f;
        double d = -2.25;
        String text;

        Sample(String text) { this.text = text; }

        @Override int kind() { return 2; }
        String all(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o) {
            return z + " " + b + " " + (int) c + " " + s + " " + i + " " + j + " " + f + " " + d + " " + o;
        }
        static float half(float x) { return x / 2; }
        static void fail() { throw new IllegalStateException("from Java"); }
    }

    record Link(Link next) {}

    static native double spilled(int a, double b, long c, float d, byte e, double f, short g, float h, char i, double j,
            boolean k, double l, Object m, double n, int o, float p, long q, double r, float s);
    static native byte narrow(int value);
    static native int over_loaded(int value);
    static native int over_loaded(String[] values);
    static native int registered();
    static native void missing();
    static native void classes();
    static native void fields(Sample sample);
    static native void calls();
    static native void strings(String wide);
    static native void arrays(int[] values);
    static native void exceptions();
    static native void references();
    static native long walk(Link chain, long steps);
    static native void registerAnother();
    static native Link passBack(int round, Link link);
    static native void monitors(Object lock);
    static native ByteBuffer directBuffer();
    static native String nameOfAttachedThread();

    static String currentName() { return Thread.currentThread().getName(); }

    static void expect(Object actual, Object expected) {
        if (!Objects.equals(actual, expected)) throw new AssertionError("expected " + expected + " but got " + actual);
    }

    static String thrownBy(Runnable action) {
        try {
            action.run();
            return "nothing";
        } catch (RuntimeException | LinkageError e) {
            return e.toString();
        }
    }

    static Link unwrap(int round, Link link) {
        if (round % 1000 == 999) throw new IllegalStateException();
        return link != null ? link.next : null;
    }

    /** Enough calls to be compiled, while another thread's collections move the arguments and the results. */
    static void hotCalls() throws InterruptedException {
        Thread collector = new Thread(() -> {
            try {
                for (;; Thread.sleep(10)) System.gc();
            } catch (InterruptedException done) {
            }
        });
        collector.setDaemon(true);
        collector.start();
        int rounds = 1_000_000;
        long answers = 0;
        int failures = 0;
        for (int round = 0; round < rounds; round++) {
            Link inner = round % 3 == 0 ? null : new Link(null);
            try {
                expect(passBack(round, inner != null ? new Link(inner) : null) == inner, true);
            } catch (IllegalStateException thrown) {
                failures++;
                expect(thrown.getStackTrace()[1].toString(), "JniTour.passBack(Native Method)");
                expect(thrown.getStackTrace()[2].getMethodName(), "hotCalls");
            }
            if (round == rounds - 10) registerAnother();
            answers += registered();
        }
        collector.interrupt();
        collector.join();
        expect(failures, rounds / 1000);
        expect(answers, 42L * rounds + 10);
    }

    public static void main(String[] args) throws InterruptedException {
        System.load(new java.io.File(args[0]).getAbsolutePath());
        expect(spilled(1, 2, 3, 4, (byte) -5, 6, (short) -7, 8, '\t', 10, true, 12, "", 14, 15, 16, 17, 18, 19), 2056.0);
        expect((int) narrow(0x1280), -128);
        expect(over_loaded(5) + over_loaded(new String[3]), 8);
        expect(registered(), 42);
        expect(thrownBy(JniTour::missing), "java.lang.UnsatisfiedLinkError: 'void JniTour.missing()'");
        classes();

        Sample sample = new Sample("old");
        fields(sample);
        expect(sample.all(sample.z, sample.b, sample.c, sample.s, sample.i, sample.j, sample.f, sample.d, sample.text),
                "false 1 2 3 -4 5 6.0 7.0 new");
        expect(Sample.total, -1L);
        expect(Sample.shared, sample);

        calls();
        strings("a\0\u20ac");
        int[] values = {1, 2, 3, 4};
        arrays(values);
        expect(Arrays.toString(values), "[10, 20, 30, 4]");
        expect(thrownBy(JniTour::exceptions), "java.lang.IllegalArgumentException: from C");
        references();

        Link chain = null;
        for (int i = 0; i < 1000; i++) chain = new Link(chain);
        expect(walk(chain, 3_000_000), 3_000_000L);

        monitors(sample);
        expect(directBuffer().get(2), (byte) 3);
        expect(nameOfAttachedThread(), "visitor");
        if (args.length > 1) hotCalls();
        System.out.println("passed");
    }
}
