import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;

/** MixedLoad SECONDS has threads do a little of everything to shared objects and classes, and check each result. */
public final class MixedLoad {
    /** Defined again and again, so that threads race to link, initialise, resolve and translate it. */
    public static final class Fresh implements IntUnaryOperator {
        private static final AtomicInteger INITIALISATIONS = new AtomicInteger();
        private static final int[] SQUARES = new int[64];

        static {
            INITIALISATIONS.incrementAndGet();
            Arrays.setAll(SQUARES, i -> i * i);
        }

        @Override
        public int applyAsInt(int n) {
            Supplier<String> text = () -> "n=" + n;
            int sum = 0;
            for (int i = 0; i < 300; i++) {
                CharSequence digits = i % 2 == 0 ? text.get() : new StringBuilder(text.get());
                sum += SQUARES[n] + digits.charAt(0) - 'n';
            }
            return sum / 300 * INITIALISATIONS.get();
        }
    }

    private static final class Node {
        final int size;
        final Node left;
        final Node right;
        final AtomicInteger hash = new AtomicInteger();
        int even;

        Node(Node left, Node right) {
            this.left = left;
            this.right = right;
            size = 1 + sizeOf(left) + sizeOf(right);
        }

        static int sizeOf(Node node) {
            return node == null ? 0 : node.size;
        }

        static int count(Node node) {
            return node == null ? 0 : 1 + count(node.left) + count(node.right);
        }
    }

    private static final class Finalized {
        final int[] content = {7};

        @Override
        @SuppressWarnings("deprecation")
        protected void finalize() {
            check(content[0] == 7, "a finalizer's object");
        }
    }

    private static final int THREADS = 6;
    private static final AtomicReferenceArray<Node> NODES = new AtomicReferenceArray<>(2048);
    private static final ConcurrentHashMap<Long, Class<?>> CLASSES = new ConcurrentHashMap<>();
    private static final AtomicLong ACTIONS = new AtomicLong();
    private static final byte[] FRESH = bytesOfFresh();

    private final SplittableRandom random;

    private MixedLoad(int seed) {
        random = new SplittableRandom(seed);
    }

    private static byte[] bytesOfFresh() {
        try (InputStream in = MixedLoad.class.getResourceAsStream("MixedLoad$Fresh.class")) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    private static void check(boolean holds, String what) {
        if (!holds) {
            fail(new AssertionError(what));
        }
    }

    private static void fail(Throwable error) {
        error.printStackTrace();
        Runtime.getRuntime().halt(1);
    }

    private Node anyNode(int among) {
        return NODES.get(random.nextInt(among));
    }

    private void rebuildTrees() {
        for (int i = 0; i < 50; i++) {
            Node grown = new Node(anyNode(NODES.length()), anyNode(NODES.length()));
            check(Node.count(grown) == grown.size, "a tree's size");
            NODES.set(random.nextInt(NODES.length()), grown.size < 40 ? grown : new Node(null, null));
        }
        Node[] large = new Node[random.nextInt(50) == 0 ? 600_000 : 100];
        large[large.length - 1] = new Node(null, null);
        check(large.clone()[large.length - 1].size == 1, "a cloned array");
    }

    /** Few nodes, and new ones often, so that first hashes and inflations collide. */
    private void lockAndHash() throws InterruptedException {
        Node node = anyNode(2);
        node.hash.compareAndSet(0, node.hashCode());
        synchronized (node) {
            node.even++;
            Thread.yield();
            check(++node.even % 2 == 0 && node.hashCode() == node.hash.get(), "a lock or a hash");
            if (random.nextInt(40) == 0) {
                node.wait(1);
            }
            node.notifyAll();
        }
        NODES.set(random.nextInt(8), new Node(null, null));
    }

    private void useFreshClass() throws Throwable {
        long generation = ACTIONS.get() / 64;
        Class<?> type = CLASSES.computeIfAbsent(generation, unused -> new Subject().define(FRESH));
        CLASSES.keySet().removeIf(older -> older < generation - 2);
        int n = random.nextInt(64);
        Object instance = MethodHandles.publicLookup().findConstructor(type, MethodType.methodType(void.class)).invoke();
        check(((IntUnaryOperator) instance).applyAsInt(n) == n * n, "a fresh class's result");
    }

    private void useReferencesAndStrings() {
        String text = "text" + random.nextInt(500);
        String interned = text.intern();
        WeakReference<String> weak = new WeakReference<>(text);
        new Finalized();
        rebuildTrees();
        check(weak.get() == text && new String(text).intern() == interned, "a weak reference or an interned string");
    }

    private static int descend(int depth, Node held) {
        synchronized (held) {
            return depth == 0 ? held.left.size : descend(depth - 1, new Node(null, null)) + held.size;
        }
    }

    private void throwFromDepth() {
        try {
            descend(random.nextInt(200) == 0 ? -1 : random.nextInt(100), new Node(null, null));
            check(false, "an exception");
        } catch (NullPointerException | StackOverflowError e) {
            check(e.getStackTrace().length > 2, "a stack trace");
        }
    }

    private void startAndInterrupt() throws InterruptedException {
        Node held = new Node(null, null);
        Thread child = new Thread(() -> {
            try {
                Thread.sleep(1_000_000);
            } catch (InterruptedException e) {
                held.even = 2;
            }
        });
        child.start();
        check(random.nextInt(8) != 0 || Thread.getAllStackTraces().size() > 1, "the list of threads");
        child.interrupt();
        child.join();
        check(held.even == 2, "an interrupt");
    }

    private void act() throws Throwable {
        switch (random.nextInt(16)) {
            case 0 -> useFreshClass();
            case 1, 2 -> useReferencesAndStrings();
            case 3, 4 -> throwFromDepth();
            case 5 -> startAndInterrupt();
            case 6, 7, 8 -> rebuildTrees();
            default -> lockAndHash();
        }
        ACTIONS.incrementAndGet();
    }

    public static void main(String[] arguments) throws InterruptedException {
        long end = System.nanoTime() + Long.parseLong(arguments[0]) * 1_000_000_000;
        for (int i = 0; i < NODES.length(); i++) {
            NODES.set(i, new Node(null, null));
        }
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < THREADS; i++) {
            MixedLoad load = new MixedLoad(i);
            threads.add(new Thread(() -> {
                try {
                    for (int done = 0; done < 50 || System.nanoTime() < end; done++) {
                        load.act();
                    }
                } catch (Throwable e) {
                    fail(e);
                }
            }));
        }
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
            thread.join();
        }
        long collections = java.lang.management.ManagementFactory.getGarbageCollectorMXBeans().stream()
                .mapToLong(bean -> bean.getCollectionCount()).sum();
        System.out.println(ACTIONS + " actions checked, " + collections + " collections");
    }
}
