// flags: -XX:-OmitStackTraceInFastThrow; also with: -Xbatch --compile-after=50 --gc-stress=3000
import java.util.*;
import java.util.function.IntConsumer;

/** An exception that is thrown often is a new object each time, with the message and the trace of its own throw. */
public class HotExceptions {
    static final int ROUNDS = 4000;
    static final Object[] THINGS = {"text", 1, 2L, null};
    static final Object LOCK = new Object();
    static int[] ints = new int[4];
    static Object[] strings = new String[1];
    static int sink;

    static void fault(int kind, int i) {
        switch (kind) {
            case 0 -> sink += THINGS[3].hashCode();
            case 1 -> sink += ((int[]) THINGS[3])[0];
            case 2 -> sink += ints[i % 2 == 0 ? Integer.MIN_VALUE : 4 + i % 3];
            case 3 -> sink += i / ints[0];
            case 4 -> sink += ((String) THINGS[1 + i % 2]).length();
            case 5 -> sink += ((Integer) THINGS[i % 2 * 2]);
            case 6 -> strings[0] = THINGS[1 + i % 2];
            case 7 -> sink += new int[-1 - i % 2].length;
            case 8 -> System.arraycopy(ints, i % 2, ints, 0, 5);
            case 9 -> Integer.parseInt("x" + i % 2);
            default -> throw new Nested();
        }
    }

    static class Filled extends RuntimeException {
        @Override public Throwable fillInStackTrace() { return super.fillInStackTrace(); }
    }

    static class Nested extends Filled {}

    static class Maker {
        Maker(int kind, int i) { fault(kind, i); }
    }

    // The same throw, under different callers.
    static void reach(int kind, int i) {
        if (i % 3 == 0) {
            fault(kind, i);
        } else if (i % 3 == 1) {
            new Maker(kind, i);
        } else {
            synchronized (LOCK) {
                Optional.of(i).ifPresent(each -> fault(kind, each));
            }
        }
    }

    static String describe(Throwable thrown) {
        // HotSpot's compiled code leaves that frame out.
        return thrown + " at "
                + Arrays.stream(thrown.getStackTrace()).filter(each -> !each.getMethodName().equals("arraycopy")).toList();
    }

    static void messagesAndTraces() {
        Map<String, Integer> seen = new TreeMap<>();
        Throwable previous = null;
        for (int i = 0; i < ROUNDS; i++) {
            for (int kind = 0; kind <= 10; kind++) {
                try {
                    reach(kind, i);
                } catch (RuntimeException thrown) {
                    if (thrown == previous || thrown.getCause() != null || thrown.getSuppressed().length != 0)
                        throw new AssertionError("not a fresh exception", thrown);
                    if (i < 12 || i % 97 == 0 || i >= ROUNDS - 12) seen.merge(describe(thrown), 1, Integer::sum);
                    // None of this may show in the next one.
                    thrown.initCause(new Error());
                    thrown.addSuppressed(thrown.getCause());
                    thrown.setStackTrace(new StackTraceElement[0]);
                    previous = thrown;
                }
            }
            if (i % 1500 == 0) System.gc();
        }
        seen.forEach((text, count) -> System.out.println(count + " x " + text));
    }

    static int dropped(int i) {
        try {
            return ints[i];
        } catch (ArrayIndexOutOfBoundsException unused) {
            return -1;
        }
    }

    static synchronized int divideLocked(int i) { return 100 / i; }

    static int droppedByCaller(int i) {
        try {
            return divideLocked(i);
        } catch (NullPointerException other) {
            return other.getStackTrace().length;
        } catch (RuntimeException unused) {
            return Thread.holdsLock(HotExceptions.class) ? -100 : -2;
        }
    }

    static int lengthOf(Object thing) { return ((String) thing).length(); }

    // One handler drops what it catches, and the other does not.
    static int partlySeen(Object thing) {
        try {
            try {
                return lengthOf(thing);
            } catch (ClassCastException unused) {
                return -3;
            }
        } catch (RuntimeException seen) {
            return seen.getStackTrace()[0].getLineNumber() + seen.getMessage().length();
        }
    }

    static Throwable kept;

    static int seenOnTheWay(int i) {
        try {
            try {
                return ints[i];
            } catch (IndexOutOfBoundsException seen) {
                kept = seen;
                throw seen;
            } finally {
                sink++;
            }
        } catch (RuntimeException unused) {
            return kept.getMessage().length() + kept.getStackTrace().length;
        }
    }

    static int seenAtLast(int i, boolean looks) {
        try {
            return ints[i];
        } catch (RuntimeException seldom) {
            return looks ? describe(seldom).hashCode() : 0;
        }
    }

    static void handlersThatDoNotLook() {
        long[] sums = new long[5];
        for (int i = 0; i < 10 * ROUNDS; i++) {
            sums[0] += dropped(i % 6);
            sums[1] += droppedByCaller(i % 3);
            sums[2] += partlySeen(THINGS[i % 4]);
            sums[3] += seenOnTheWay(i % 12);
            sums[4] += seenAtLast(i % 6 + 1, i >= 10 * ROUNDS - 6);
        }
        System.out.println(Arrays.toString(sums));
    }

    static int depthOfTrace(int calls) {
        return calls == 0 ? new Throwable().getStackTrace().length : depthOfTrace(calls - 1);
    }

    static void deepTraces() {
        for (int i = 0; i < 30; i++) depthOfTrace(200);
        for (int calls : new int[] {0, 1, 1019, 1020, 1021, 1022, 1023, 3000}) System.out.println(depthOfTrace(calls));
    }

    public static class Guest implements IntConsumer {
        @Override public void accept(int i) { ((String) (Object) this).length(); }
    }

    static class GuestLoader extends ClassLoader {
        GuestLoader(String name) { super(name, HotExceptions.class.getClassLoader()); }

        IntConsumer newGuest(byte[] bytes) throws Exception {
            return (IntConsumer) defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance();
        }
    }

    // A new class may get the addresses of one that was unloaded.
    static void classesThatComeAndGo() throws Exception {
        byte[] bytes = HotExceptions.class.getResourceAsStream("HotExceptions$Guest.class").readAllBytes();
        for (int i = 0; i < 6; i++) {
            Throwable last = null;
            IntConsumer guest = new GuestLoader("guest" + i).newGuest(bytes);
            for (int round = 0; round < 3; round++) {
                try {
                    guest.accept(round);
                } catch (ClassCastException thrown) {
                    last = thrown;
                }
            }
            guest = null;
            System.gc();
            System.out.println(describe(last).replaceAll("@[0-9a-f]+", ""));
            last = null;
            System.gc();
        }
    }

    public static void main(String[] args) throws Exception {
        messagesAndTraces();
        handlersThatDoNotLook();
        deepTraces();
        classesThatComeAndGo();
    }
}
