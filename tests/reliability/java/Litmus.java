import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Litmus MILLISECONDS runs each pair of actions side by side for that long, on fresh cells, and counts the outcomes that
 * the memory model forbids. The last pair is a control: its outcome is allowed, and shows that the two really overlap.
 */
public final class Litmus {
    private static final class Frozen {
        final int number;
        final int[] numbers;

        Frozen() {
            number = 1;
            numbers = new int[] {1};
        }
    }

    private static final class Cell {
        volatile int x;
        volatile long y;
        int plainX;
        int plainY;
        Frozen frozen;
        long first;
        long second;
    }

    private static final int BATCH = 256;
    private static final VarHandle X = handle("plainX");
    private static final VarHandle Y = handle("plainY");

    private static volatile int staticX;
    private static volatile int staticY;
    private static long duration;

    private static VarHandle handle(String name) {
        try {
            return MethodHandles.lookup().findVarHandle(Cell.class, name, int.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    private static final class Race {
        final AtomicInteger arrivals = new AtomicInteger();
        volatile Cell[] cells;

        void meet(int meeting) {
            arrivals.incrementAndGet();
            for (int spins = 0; arrivals.get() < 2 * meeting; spins++) {
                if (spins > 20_000) {
                    Thread.yield();
                }
            }
        }

        /** Returns false when there are no more cells. */
        boolean play(int round, Consumer<Cell> action) {
            meet(2 * round + 1);
            Cell[] batch = cells;
            if (batch == null) {
                return false;
            }
            for (Cell cell : batch) {
                action.accept(cell);
            }
            meet(2 * round + 2);
            return true;
        }
    }

    private static void test(String name, Consumer<Cell> one, Consumer<Cell> other, Predicate<Cell> counted)
            throws InterruptedException {
        Race race = new Race();
        Thread partner = new Thread(() -> {
            for (int round = 0; race.play(round, other); round++) {}
        });
        partner.start();
        long end = System.nanoTime() + duration;
        long seen = 0;
        int round = 0;
        do {
            Cell[] cells = new Cell[BATCH];
            Arrays.setAll(cells, i -> new Cell());
            race.cells = cells;
            race.play(round++, one);
            for (Cell cell : cells) {
                seen += counted.test(cell) ? 1 : 0;
            }
        } while (System.nanoTime() < end);
        race.cells = null;
        race.play(round, one);
        partner.join();
        System.out.println(name + ": " + seen + " of " + (long) round * BATCH);
    }

    private static void storeBuffering() throws InterruptedException {
        Predicate<Cell> neitherSaw = c -> c.first == 0 && c.second == 0;
        test("volatile stores before loads", c -> { c.x = 1; c.first = c.y; }, c -> { c.y = 1; c.second = c.x; }, neitherSaw);
        test("the same by VarHandle",
                c -> { X.setVolatile(c, 1); c.first = (int) Y.getVolatile(c); },
                c -> { Y.setVolatile(c, 1); c.second = (int) X.getVolatile(c); }, neitherSaw);
        test("the same by fences",
                c -> { c.plainX = 1; VarHandle.fullFence(); c.first = c.plainY; },
                c -> { c.plainY = 1; VarHandle.fullFence(); c.second = c.plainX; }, neitherSaw);
        // Both count the cells, so each must not find the other behind.
        test("the same in statics",
                c -> { int count = ++staticX; c.first = staticY >= count ? 1 : 0; },
                c -> { int count = ++staticY; c.second = staticX >= count ? 1 : 0; }, neitherSaw);
    }

    private static long readInOrder(Cell cell) {
        return cell.x - cell.plainX;
    }

    private static void publication() throws InterruptedException {
        test("a flag before its data", c -> { c.plainX = 1; c.x = 1; }, c -> c.first = readInOrder(c), c -> c.first > 0);
        test("a later read before an earlier one", c -> c.x = 1, c -> c.first = c.x - c.x, c -> c.first > 0);
        test("half of a volatile long", c -> c.y = -1, c -> c.first = c.y, c -> c.first != 0 && c.first != -1);
        test("final fields unset", c -> c.frozen = new Frozen(), c -> {
            Frozen seen = c.frozen;
            c.first = seen == null || seen.number == 1 && seen.numbers != null && seen.numbers[0] == 1 ? 0 : 1;
        }, c -> c.first != 0);
        Consumer<Cell> increment = c -> {
            synchronized (c) {
                c.plainX++;
            }
        };
        test("an update lost under a lock", increment, increment, c -> c.plainX != 2);
    }

    private static void copiedReferences() throws InterruptedException {
        Object[] known = {new Object(), new byte[300_000], "far away"};
        Object[] shared = new Object[3_000];
        Arrays.setAll(shared, i -> known[i % 3]);
        test("a reference torn by arraycopy", c -> System.arraycopy(shared, staticX++ & 1, shared, staticX & 1, 2_999), c -> {
            Object[] copy = shared.clone();
            for (int i = 0; i < copy.length; i += 61) {
                c.first += copy[i] == known[0] || copy[i] == known[1] || copy[i] == known[2] ? 0 : 1;
            }
        }, c -> c.first != 0);
    }

    public static void main(String[] arguments) throws InterruptedException {
        duration = Long.parseLong(arguments[0]) * 1_000_000;
        storeBuffering();
        publication();
        copiedReferences();
        test("control, plain stores after loads", c -> { c.plainX = 1; c.first = c.plainY; },
                c -> { c.plainY = 1; c.second = c.plainX; }, c -> c.first == 0 && c.second == 0);
    }
}
