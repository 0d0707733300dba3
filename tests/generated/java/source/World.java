import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Field;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Random;
import sun.misc.Unsafe;

/** What generated source may use. Each generated class extends this one. */
public abstract class World {
    public static class Cell implements Cloneable {
        public int v;
        public long wide;
        public byte tiny;
        public char unit;
        public boolean flag;
        public volatile int shared;
        public Cell next;
        public int[] data;
        public Object any;

        public Cell(int v) {
            this.v = v;
        }

        public Cell copy() throws CloneNotSupportedException {
            return (Cell) clone();
        }

        public int weigh(int by) {
            return v + by;
        }

        public synchronized int bump(int by) {
            return v += 100 / by;
        }
    }

    public static final class BigCell extends Cell {
        public int far = 7;
        public int[] more = {1, 2, 3};

        public BigCell(int v) {
            super(v);
        }

        @Override
        public int weigh(int by) {
            return far * by;
        }
    }

    public record Pair(int first, long second) {
        public static final Pair ORIGIN = new Pair(0, 0);

        public Pair plus(int by) {
            return new Pair(first + by, second + first);
        }
    }

    public interface Shape {
        int area(int side);
    }

    public static final Unsafe UNSAFE;
    public static final long V_OFFSET;
    public static final long INT_BASE = Unsafe.ARRAY_INT_BASE_OFFSET;
    public static final VarHandle INTS = MethodHandles.arrayElementVarHandle(int[].class);
    public static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
    public static final VarHandle V;
    public static final MethodHandle FAR_OF_OBJECT;
    public static final Object LOCK = new Object();
    public static int counter;
    // ArrayLoops works on copies of these.
    private static final int LENGTH = 75;
    public static final byte[] BYTE_ROW = new byte[LENGTH];
    public static final short[] SHORT_ROW = new short[LENGTH];
    public static final char[] CHAR_ROW = new char[LENGTH];
    public static final int[] INT_ROW = new int[LENGTH];
    public static final long[] LONG_ROW = new Random(1).longs(LENGTH).toArray();
    public static final float[] FLOAT_ROW = new float[LENGTH];
    public static final double[] DOUBLE_ROW = new double[LENGTH];

    static {
        for (int i = 0; i < LENGTH; i++) {
            INT_ROW[i] = (int) (LONG_ROW[i] >> i % 61);
            BYTE_ROW[i] = (byte) (CHAR_ROW[i] = (char) (SHORT_ROW[i] = (short) INT_ROW[i]));
            FLOAT_ROW[i] = (float) (DOUBLE_ROW[i] = i == 40 ? Double.NaN : INT_ROW[i] / 7.0);
        }
        try {
            Field theUnsafe = Unsafe.class.getDeclaredField("theUnsafe");
            theUnsafe.setAccessible(true);
            UNSAFE = (Unsafe) theUnsafe.get(null);
            V_OFFSET = UNSAFE.objectFieldOffset(Cell.class.getField("v"));
            V = MethodHandles.lookup().findVarHandle(Cell.class, "v", int.class);
            FAR_OF_OBJECT = MethodHandles.lookup().findGetter(BigCell.class, "far", int.class)
                .asType(MethodType.methodType(int.class, Object.class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    public static int kindOf(Object object) {
        return object == null ? 0 : object.getClass().isHidden() ? 1 : object.getClass().getName().hashCode();
    }

    public static int digest(Object... arrays) {
        return Arrays.deepHashCode(arrays);
    }

    /** The cell escapes, since Arrays.asList keeps it in an array that is indexed by a variable. */
    public static Cell keep(Cell cell) {
        return Arrays.asList(cell, cell).get(counter & 1);
    }

    public static int inspect(Cell cell) {
        Cell seen = keep(cell);
        return seen.v + seen.tiny + seen.unit + (int) seen.wide + kindOf(seen.any) + (seen.next != null ? seen.next.v : 0)
            + Arrays.hashCode(seen.data);
    }

    /** How many times one call of run goes through the method's body. */
    public abstract int rounds();

    public abstract long run(Inputs in) throws Throwable;
}
