import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.List;

/** Tiers SCENE prints what a tier could change, if it were allowed to. */
public final class Tiers {
    private static int depth;
    private static long sum;
    private final int size = 3;

    /** Its handle is made before the class is initialised, so the library replaces the handle's form later. */
    static final class Late {
        static final long[] TABLE = new long[3000];

        static {
            for (int i = 0; i < TABLE.length; i++) {
                TABLE[i] = twice(i) + viaHandle(i);
            }
        }

        static int twice(int n) {
            return 2 * n;
        }
    }

    private static final MethodHandle TWICE = findTwice();

    private static MethodHandle findTwice() {
        try {
            return MethodHandles.lookup().findStatic(Late.class, "twice", MethodType.methodType(int.class, int.class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static int viaHandle(int n) {
        try {
            return (int) TWICE.invokeExact(n);
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    int size() {
        return size;
    }

    static void throughLibrary(Integer n) {
        depth++;
        List.of(n).forEach(Tiers::throughLibrary);
    }

    /** A getter, a constructor and a native, each of which some tier runs with no frame. */
    static void throughLeaves(Tiers leaf) {
        depth += leaf.size() + new Tiers().getClass().getModifiers() % 2 + "text".length();
        throughLeaves(leaf);
    }

    public static void throughReflection() throws ReflectiveOperationException {
        depth++;
        Tiers.class.getMethod("throughReflection").invoke(null);
    }

    static void overflow() throws ReflectiveOperationException {
        for (int round = 0; round < 9; round++) {
            try {
                switch (round % 3) {
                    case 0 -> throughLibrary(round);
                    case 1 -> throughLeaves(new Tiers());
                    default -> throughReflection();
                }
            } catch (StackOverflowError | InvocationTargetException e) {
                System.out.println(depth);
            }
        }
    }

    static boolean isKept(boolean collects) {
        Object unused = new Object();
        WeakReference<Object> weak = new WeakReference<>(unused);
        if (collects) {
            System.gc();
        }
        return weak.get() != null;
    }

    static synchronized int measured(int[] values, int index) {
        int total = 0;
        for (int value : values) {
            total += Math.max(value, index) / (index % 7);
        }
        return total + values[index % 11];
    }

    static void faults() {
        int[] values = new int[9];
        for (int i = 0; i < 3000; i++) {
            int before = i * 3;
            try {
                Arrays.fill(values, i);
                sum += measured(values, i) + String.valueOf(i).hashCode();
            } catch (ArithmeticException | IndexOutOfBoundsException e) {
                sum += e.getMessage().length();
            }
        }
    }

    public static void main(String[] arguments) throws ReflectiveOperationException {
        switch (arguments[0]) {
            case "overflow" -> overflow();
            case "faults" -> faults();
            case "handles" -> {
                for (int i = 0; i < 3000; i++) {
                    sum += viaHandle(i);
                }
            }
            default -> {
                for (int i = 0; i < 3000; i++) {
                    sum += isKept(i % 300 == 0) ? 1 : 0;
                }
            }
        }
        System.out.println(sum);
    }
}
