import java.util.Arrays;

/** Folds all that generated code shows into one number. With -Dverbose=true it prints each event too. */
public final class Log {
    private static final boolean VERBOSE = Boolean.getBoolean("verbose");

    /** Collections are most of a long run's time, so it can leave them out of some classes. */
    private static final int COLLECT_EVERY = Integer.getInteger("collectEvery", 1);

    private static boolean logsLines = true;
    private static int started;
    private static long hash;
    private static long values;
    private static long exceptions;
    private static int collectionsLeft;

    private Log() {}

    public static void value(long value) {
        if (VERBOSE) {
            System.out.println("  " + value + " at " + generatedFrame(new Throwable()));
        }
        hash = Long.rotateLeft(hash ^ value, 23) * 0x9E3779B97F4A7C15L + 1;
        values++;
    }

    public static void value(int value) {
        value((long) value);
    }

    // Java does not say which NaN an operation gives, and these conversions make them all one.
    public static void value(float value) {
        value(Float.floatToIntBits(value));
    }

    public static void value(double value) {
        value(Double.doubleToLongBits(value));
    }

    public static void value(Object value) {
        if (value instanceof Box box) {
            value(box.fieldJ * 31 + box.fieldI + (box instanceof Box.Sub ? 1000 : 0));
        } else if (value instanceof Object[] array) {
            value(array.length);
            for (Object element : array) {
                value(element);
            }
        } else {
            value(Arrays.deepHashCode(new Object[] {value}));
        }
    }

    public static void fields(Box[] boxes) {
        for (Box box : boxes) {
            if (box != null) {
                box.logFields();
            }
        }
    }

    public static void caught(Throwable exception) {
        if (exception instanceof LinkageError error) {
            throw error; // The generator's fault, or the verifier's.
        }
        boolean showsOperand = exception instanceof IndexOutOfBoundsException
                || exception instanceof NegativeArraySizeException;
        StackTraceElement frame = logsLines ? generatedFrame(exception) : null;
        if (VERBOSE) {
            System.out.println("  " + exception + " at " + frame);
        }
        value(exception.getClass().getName().hashCode());
        value(showsOperand ? exception.getMessage().hashCode() : 0);
        value(frame == null ? 0 : frame.getLineNumber());
        exceptions++;
    }

    /** A full collection is slow, so each report gets only a few. */
    public static void collect() {
        if (collectionsLeft > 0) {
            collectionsLeft--;
            System.gc();
        }
    }

    public static void report(String name) {
        System.out.println(name + ": " + Long.toHexString(hash) + ", " + values + " values, " + exceptions + " thrown");
        reset();
    }

    public static void start() {
        started++;
        reset();
    }

    /** For the graph evaluator, which has no Java frame to give a line. It makes too many runs to collect in each. */
    static void startWithoutLines() {
        reset();
        logsLines = false;
        collectionsLeft = 0;
    }

    private static void reset() {
        hash = 0;
        values = 0;
        exceptions = 0;
        collectionsLeft = started % COLLECT_EVERY == 0 ? 2 : 0;
    }

    private static StackTraceElement generatedFrame(Throwable exception) {
        for (StackTraceElement frame : exception.getStackTrace()) {
            if ("Generated".equals(frame.getFileName())) {
                return frame;
            }
        }
        return null;
    }
}
