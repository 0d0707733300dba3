// flags: -XX:-OmitStackTraceInFastThrow; also with: -Xbatch --gc-stress=5000
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** The library's methods that the compiler or an intrinsic stands in for, on seeded values, until they are hot. */
public final class HotLibraryCalls {
    interface Round {
        long run(int i, long bits) throws Exception;
    }

    static void show(String name, Round round) {
        Random random = new Random(name.length());
        long hash = 0;
        for (int i = 0; i < 16_000; i++) {
            try {
                hash = hash * 31 + round.run(i, random.nextLong() >> random.nextInt(64));
            } catch (Exception e) {
                hash = hash * 37 + e.getClass().getName().hashCode();
            }
        }
        System.out.println(name + " " + hash);
    }

    static long exercise(ByteBuffer buffer, int at, long bits) {
        buffer.putLong(at, bits).putShort(at + 1, (short) bits).put(at + 5, (byte) (bits >> 9)).putFloat(at + 8, bits);
        buffer.putDouble(at + 12, bits).putChar(at + 20, (char) bits).putInt(at + 22, (int) bits);
        return buffer.getInt(at) + buffer.get(at + 3) + buffer.getChar(at + 2) + buffer.getShort(at + 20)
                + buffer.getLong(at + 18) + (long) buffer.getFloat(at + 8) + (long) buffer.getDouble(at + 12);
    }

    static final Class<?>[] CLASSES = {Object.class, int.class, void.class, Runnable.class, List.class, ArrayList.class, String.class,
        int[].class, Object[].class, String[][].class, List[].class, Squares.class, Round.class, java.io.FileNotFoundException.class,
        java.io.Serializable.class, java.util.Collection.class, java.nio.MappedByteBuffer.class, ByteBuffer.allocateDirect(1).getClass()};
    static final Object[] THINGS = {"a", "\u20ac", new String("a"), "ab", 1, new int[2], new String[] {"a", null, "b"}, new Object[] {"a", 2},
        new ArrayList<>(), null};

    static long askClasses(int i, long bits) {
        Class<?> one = CLASSES[i % CLASSES.length];
        Class<?> other = i > 15_990 ? null : CLASSES[Math.floorMod(bits, CLASSES.length)];
        return one.getModifiers() * 64L + (one.isArray() ? 1 : 0) + (one.isPrimitive() ? 2 : 0) + (one.isInterface() ? 4 : 0)
                + (one.isAssignableFrom(other) ? 8 : 0) + (java.util.Collection.class.isAssignableFrom(one) ? 16 : 0)
                + (one.isHidden() ? 32 : 0) + String.valueOf(one.getSuperclass()).hashCode()
                + String.valueOf(THINGS[i % 9].getClass().getSuperclass()).hashCode() + List.class.getModifiers();
    }

    static long askObjects(int i, long bits) {
        Object thing = THINGS[Math.floorMod(bits, THINGS.length)];
        long answers = (((String) THINGS[i % 4]).equals(thing) ? 1 : 0) + (System.identityHashCode(thing) == 0 ? 2 : 0);
        Object fresh = new Object();
        if (fresh.hashCode() != System.identityHashCode(fresh)) answers += 4;
        return answers + Array.getLength(i < 12_000 ? THINGS[5 + i % 3] : thing) * 8L;
    }

    static long copyChecked(int i, long bits) {
        String[] strings = (String[]) Array.newInstance(String.class, i < 15_000 ? 3 : (int) (bits % 4));
        try {
            System.arraycopy(THINGS[6 + i % 2], 0, strings, 0, 2);
        } catch (ArrayStoreException e) {
            strings[2] = "stopped";
        }
        return Arrays.hashCode(strings);
    }

    static long roundAndReverse(int i, long bits) {
        double number = i > 15_000 && i % 3 == 0 ? Double.longBitsToDouble(bits | 0x7ff8L << 48) : bits % 4000 / 8.0;
        double scaled = i % 5 == 0 ? Double.longBitsToDouble(bits) : number * (bits >> 40);
        return Arrays.hashCode(new double[] {Math.floor(number), Math.ceil(number), Math.rint(number), Math.pow(number, 2),
                Math.min(number, i % 2 == 0 ? 0.0 : -0.0), Math.max((float) -number, i % 7 == 0 ? Float.NaN : 0f),
                Math.fma(number, 0.1, i), Math.fma((float) number, 0.1f, i), scaled % number, (double) bits % (i - 8000), (float) -i % 5})
                + Integer.reverseBytes((int) bits) + Long.reverseBytes(bits) + Math.abs(bits << 63 - i % 64) + Math.abs((int) bits << 31);
    }

    static long editUtf16(int i, long bits) {
        StringBuilder text = new StringBuilder("\u20acuro and \u00a3");
        text.setCharAt(i % 10, (char) bits);
        return text.reverse().toString().charAt(i < 15_000 ? i % 10 : i % 12) + text.codePointAt(3);
    }

    private static int secret() {
        return 42;
    }

    static final class Squares {
        static final long[] TABLE = new long[40_000];
        static long sum;

        static {
            for (int i = 0; i < TABLE.length; i++) {
                sum += TABLE[i] = square(i);
            }
        }

        static long square(long x) {
            return x * x + sum % 3;
        }
    }

    public static void main(String[] arguments) throws Exception {
        show("class queries", HotLibraryCalls::askClasses);
        show("object queries", HotLibraryCalls::askObjects);
        show("checked copies", HotLibraryCalls::copyChecked);
        show("rounding and reversing", HotLibraryCalls::roundAndReverse);
        show("UTF-16", HotLibraryCalls::editUtf16);
        ByteBuffer[] buffers = {ByteBuffer.allocate(64), ByteBuffer.allocateDirect(64),
            ByteBuffer.allocateDirect(64).order(ByteOrder.LITTLE_ENDIAN)};
        show("buffers", (i, bits) -> exercise(buffers[i < 6000 ? 0 : i % 3], i % 40, bits));

        show("bits", (i, bits) -> Long.bitCount(bits) + 64 * Long.numberOfLeadingZeros(bits)
                + 5000 * Long.numberOfTrailingZeros(bits) + Integer.numberOfLeadingZeros((int) bits)
                * Integer.numberOfTrailingZeros((int) bits) + Integer.bitCount((int) bits) + Long.rotateLeft(bits, 13));
        show("numbers", (i, bits) -> Math.multiplyHigh(bits, ~bits * i) + Math.min(bits, i) + Math.max((int) bits, -i)
                + (long) Math.sqrt(bits) + (long) Math.abs((float) bits) + Math.abs(bits) + (bits < i ? i : bits >> 2));

        Class<?>[] classes = {int.class, void.class, String.class, int[].class, List.class, ArrayList[].class, Object.class};
        Object[] values = {null, "text", new int[1], new ArrayList<>(), new ArrayList<?>[0]};
        show("classes", (i, bits) -> {
            Class<?> type = classes[i % 7];
            return (type.isArray() ? 1 : 0) + (type.isInterface() ? 2 : 0) + (type.isPrimitive() ? 4 : 0)
                    + (type.isAssignableFrom(classes[i / 7 % 7]) ? 8 : 0) + (type.isInstance(values[i % 5]) ? 16 : 0);
        });
        show("casts", (i, bits) -> classes[i < 6000 ? 6 : i % 7].cast(values[i % 5]) == null ? 1 : 2);
        show("arrays", (i, bits) -> {
            Object array = Array.newInstance(classes[i % 7], i % 11 - 1);
            return Array.getLength(array) + array.getClass().getName().hashCode();
        });
        show("clones", (i, bits) -> {
            Object[] strings = new String[] {"a", Long.toString(bits)};
            byte[] bytes = new byte[i % 3000];
            Arrays.fill(bytes, (byte) bits);
            return Arrays.hashCode(strings.clone()) + Arrays.hashCode(bytes.clone()) + (strings.clone() instanceof String[] ? 1 : 0);
        });

        WeakReference<Object> reference = new WeakReference<>(values[1]);
        show("references", (i, bits) -> {
            if (i == 9000) {
                reference.clear();
            }
            return (reference.refersTo(values[i % 3]) ? 1 : 0) + (reference.get() == values[1] ? 2 : 0);
        });
        AtomicLong counter = new AtomicLong();
        AtomicReferenceArray<Long> cells = new AtomicReferenceArray<>(4);
        show("atomics", (i, bits) -> counter.addAndGet(bits) + (cells.compareAndSet(i % 4, cells.get(i % 3), bits) ? 1 : 0) + cells.get(0));

        Method secret = HotLibraryCalls.class.getDeclaredMethod("secret");
        Method hidden = String.class.getDeclaredMethod("isLatin1");
        show("callers", (i, bits) -> MethodHandles.lookup().lookupClass().getName().length()
                + (i % 100 == 99 ? hidden.invoke("") : secret.invoke(null)).hashCode());
        System.out.println(Squares.sum);
    }
}
