import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.management.ManagementFactory;
import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import sun.misc.Unsafe;

/** Prints all that a program can see of the collector, down to addresses. Each argument names a part to run. */
public class Lifetimes {
    static final Unsafe UNSAFE = unsafe();
    static final Object[] PEEK = new Object[1];
    static long digest;
    static Object sink;

    static Unsafe unsafe() {
        try {
            Field field = Unsafe.class.getDeclaredField("theUnsafe");
            field.setAccessible(true);
            return (Unsafe) field.get(null);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static synchronized void note(long value) { digest = digest * 1_000_003 + value; }

    static void noteAddress(Object object) {
        PEEK[0] = object;
        note(UNSAFE.getInt(PEEK, (long) Unsafe.ARRAY_OBJECT_BASE_OFFSET));
        PEEK[0] = null;
    }

    static void churn(int bytes) { sink = new byte[bytes]; }

    // Several frames hold young objects, in locals that are read again and in some that are not.
    static void nest(int depth, Object outer) {
        Object unread = new int[depth + 1];
        WeakReference<Object> watch = new WeakReference<>(unread);
        Object[] first = {outer}, second = new Object[depth + 2];
        if (depth > 0) nest(depth - 1, second);
        else churn(2000);
        note(watch.get() == null ? 0 : 1);
        noteAddress(second);
        noteAddress(first);
    }

    static void frames() {
        for (int i = 0; i < 20_000; i++) nest(i % 4, null);
    }

    static void references() throws InterruptedException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Map<Reference<?>, Integer> numbers = new HashMap<>();
        for (int i = 0; i < 30_000; i++) {
            Object object = new byte[200];
            numbers.put(i % 2 == 0 ? new WeakReference<>(object, queue) : new PhantomReference<>(object, queue), i);
            if (i % 10_000 == 9999) System.gc();
            for (Reference<?> dead; (dead = queue.poll()) != null; ) note(i * 31L + numbers.remove(dead));
        }
    }

    static class Finalizable {
        final int number;

        Finalizable(int number) { this.number = number; }

        @Override
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() { note(number); }
    }

    static void finalizers() {
        Cleaner cleaner = Cleaner.create();
        for (int i = 0; i < 20_000; i++) {
            int number = i;
            if (i % 16 == 0) new Finalizable(i);
            if (i % 16 == 8) cleaner.register(new Object(), () -> note(-number));
            churn(1000);
        }
    }

    public static class Plugin implements IntUnaryOperator {
        @Override
        public int applyAsInt(int x) {
            for (int i = 0; i < 3; i++) x = x * 31 + i;
            return x;
        }
    }

    static class OneClassLoader extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    // The loop's code inlines classes that die while it runs, and the compiler may be at work on them just then.
    static void unloading() throws Exception {
        byte[] bytes;
        try (InputStream in = Lifetimes.class.getResourceAsStream("Lifetimes$Plugin.class")) {
            bytes = in.readAllBytes();
        }
        IntUnaryOperator plugin = null;
        for (int i = 0; i < 400_000; i++) {
            if (i % 20_000 == 0) {
                plugin = null;
                System.gc();
                note(ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount());
                plugin = (IntUnaryOperator) new OneClassLoader().define(bytes).getConstructor().newInstance();
            }
            note(plugin.applyAsInt(i));
        }
    }

    static Object[] grid(Object held, int rows) { return new Object[] {held, new int[rows][20]}; }

    // While an exception is made, the operand stack of the frame that throws it is dead.
    static void faults() {
        int[] empty = {};
        Object[] holder = new Object[1];
        for (int i = 0; i < 30_000; i++) {
            WeakReference<Object> watch = new WeakReference<>(holder[0] = new Object());
            try {
                sink = grid(take(holder), i % 8 == 0 ? 3 : empty[i]);
            } catch (ArrayIndexOutOfBoundsException e) {
                noteAddress(e);
            }
            noteAddress(watch.get());
        }
    }

    static Object take(Object[] holder) {
        Object taken = holder[0];
        holder[0] = null;
        return taken;
    }

    static String join(String text, int number) { return text + number; }

    static void handles() throws Throwable {
        MethodType type = MethodType.methodType(String.class, String.class, int.class);
        MethodHandle join = MethodHandles.lookup().findStatic(Lifetimes.class, "join", type);
        for (int i = 0; i < 20_000; i++) {
            noteAddress(((String) join.invokeExact("n", i % 3000)).intern());
            churn(500);
        }
    }

    static void exhaustion() {
        List<SoftReference<byte[]>> cache = new ArrayList<>();
        List<long[]> kept = new ArrayList<>();
        try {
            for (;;) {
                cache.add(new SoftReference<>(new byte[300]));
                kept.add(new long[60]);
            }
        } catch (OutOfMemoryError e) {
            note(kept.size());
            kept = null;
        }
        for (SoftReference<byte[]> each : cache) noteAddress(each.get());
    }

    // The first entry is in use all the time, and so must outlast those that push each other out.
    @SuppressWarnings("unchecked")
    static void cache() {
        SoftReference<byte[]>[] entries = new SoftReference[12_000];
        for (int i = 0; i < entries.length; i++) {
            entries[i] = new SoftReference<>(new byte[2000]);
            if (entries[0].get() == null) throw new AssertionError("the entry in use was cleared at " + i);
        }
        for (SoftReference<byte[]> each : entries) noteAddress(each.get());
    }

    public static void main(String[] args) throws Throwable {
        for (String part : args) {
            switch (part) {
                case "frames" -> frames();
                case "references" -> references();
                case "finalizers" -> finalizers();
                case "unloading" -> unloading();
                case "faults" -> faults();
                case "handles" -> handles();
                case "cache" -> cache();
                default -> exhaustion();
            }
            long collections = ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(
                bean -> bean.getCollectionCount()).sum();
            System.out.println(part + ": " + collections + " " + Runtime.getRuntime().freeMemory() + " " + digest);
        }
    }
}
