import java.lang.ref.WeakReference;
import java.util.*;
import java.util.stream.LongStream;

/** Drives heap_agent.cpp, whose path is the argument. Tags of classes are below 100, and a negative one hides values. */
public class HeapAgent {
    static final int FOLLOWS = 0, PRUNES = 1, ABORTS = 2, TAGS_TARGETS = 3, TAGS_REFERRERS = 4;
    static final int NOT_TAGGED = 4, NOT_UNTAGGED = 8, NOT_CLASS_TAGGED = 16, NOT_CLASS_UNTAGGED = 32;
    static final long NEW_TAG = 1000;

    static native void setTag(int environment, Object object, long tag);
    static native long getTag(int environment, Object object);
    static native Object[] withTags(long... tags);
    static native void collect();
    static native void disposeSecond();
    static native long[] takeFreed();
    static native void keepGlobally(Object object);
    static native String follow(Object start, int filter, Class<?> type, int manner, long subject);
    static native String roots(boolean inFirstVersion);
    static native String iterate(int filter, Class<?> type, int manner);
    static native String followInFirstVersion(Object start, int manner, long subject);
    static native String iterateInFirstVersion(int filter, Class<?> type, int manner);
    static native String misuse();

    interface Top {
        int p = 7;
    }

    interface Left extends Top {
        Object x = new int[] {1, -2};
    }

    interface Right {
        long y = 1L << 40;
    }

    static class Parent implements Left {
        static short a = -3;
        Object b;
        char c = '\u03c0';
    }

    static class Child extends Parent implements Right {
        static Object q;
        boolean z = true;
        Object self = this;
        byte by = -1;
        float f = 0.5f;
        Object[] list;
        double d = -2.25;
        long j = Long.MIN_VALUE;

        static String constant() {
            return "a constant of Child";
        }
    }

    static Child child = new Child();
    static Parent untagged = new Parent();
    static volatile Object sink;

    static <T> T tagged(T object, long tag) {
        setTag(0, object, tag);
        return object;
    }

    // A VM may resolve a class of the constant pool whenever it likes.
    static void show(String title, String lines) {
        System.out.println("== " + title);
        lines.lines().filter(line -> !line.matches("reference 9 from \\d+ (\\d+ )?to \\d?\\d .*")).sorted().forEach(System.out::println);
    }

    static String only(String pattern, String lines) {
        return String.join("\n", lines.lines().filter(line -> line.matches(pattern)).toList());
    }

    static void untag(long... tags) {
        for (Object object : withTags(tags)) setTag(0, object, 0);
    }

    static void walks() {
        int number = 0;
        for (Class<?> type : List.of(Top.class, Left.class, Right.class, Parent.class, Child.class, double[].class)) tagged(type, ++number);
        tagged(Left.x, 101);
        tagged(child, 102);
        tagged(Child.constant(), 103);
        tagged(Child.class.getProtectionDomain(), -104);
        child.b = tagged(new Parent(), 105);
        ((Parent) child.b).b = tagged(new double[] {1.5}, 106);
        Child.q = tagged(new String("caf\u00e9"), 107);
        child.list = tagged(new Object[] {null, child.b, tagged(new String("\u03c0!"), 108), child.b, tagged(new WeakReference<>(child), 109)}, 110);

        String graph = "(?!root|local|jni-local).*";
        show("from the roots", only(graph, follow(null, 0, null, FOLLOWS, 0)));
        show("from an object", follow(child.b, 0, Parent.class, FOLLOWS, 0) + follow(child.b, 0, double[].class, FOLLOWS, 0));
        show("pruned", only("(array 106|.* to 105|.* from 105) .*", follow(child.list, 0, null, PRUNES, 105)));
        for (int filter : new int[] {NOT_TAGGED, NOT_CLASS_TAGGED, NOT_CLASS_UNTAGGED}) {
            show("followed with filter " + filter, only(graph, follow(null, filter, null, FOLLOWS, 0)));
        }
        show("aborted", follow(null, 0, null, ABORTS, 0) + iterate(0, null, ABORTS) + followInFirstVersion(child, ABORTS, 0)
            + iterateInFirstVersion(3, null, ABORTS));
        collect();
        for (int filter : new int[] {0, NOT_TAGGED, NOT_UNTAGGED | NOT_CLASS_UNTAGGED, NOT_CLASS_TAGGED}) {
            show("iterated with filter " + filter, only("(?!object 0 6 ).*", iterate(filter, null, FOLLOWS)));
        }
        show("of one class", iterate(0, Parent.class, FOLLOWS) + iterate(0, Left.class, FOLLOWS) + iterate(0, int.class, FOLLOWS));
        show("1.0, from the roots", followInFirstVersion(null, FOLLOWS, 0));
        show("1.0, pruned", only(".* (to|from) 105 .*", followInFirstVersion(child.list, PRUNES, 105)));
        show("1.0, tagged", iterateInFirstVersion(1, null, FOLLOWS));
        for (int filter = 1; filter <= 3; filter++) show("1.0, instances with filter " + filter, iterateInFirstVersion(filter, Left.class, FOLLOWS));

        follow(null, 0, null, TAGS_REFERRERS, 105);
        System.out.println("referrers: " + Set.of(withTags(NEW_TAG)).equals(Set.of(child, (Object) child.list)));
        untag(NEW_TAG);
        follow(null, 0, null, TAGS_TARGETS, 4);
        System.out.println("instances: " + Set.of(withTags(NEW_TAG)).equals(Set.of(child.b, untagged)));
        untag(NEW_TAG);
        iterate(0, Child.class, TAGS_TARGETS);
        System.out.println("tagged in an iteration: " + getTag(0, child));
        untag(LongStream.rangeClosed(-104, NEW_TAG).filter(tag -> tag != 0).toArray());
    }

    static void hold(long wide, Object held, boolean inFirstVersion) {
        Object local = tagged(new Object(), 202);
        show("roots", only("(local 20[12] .* hold|jni-local 1000|root \\d+ 20[345]) .*", roots(inFirstVersion)));
        setTag(0, held, 0);
        setTag(0, local, 0);
    }

    static void rootKinds() {
        tagged(Thread.currentThread(), 203);
        tagged(RandomAccess.class, 204);
        keepGlobally(tagged(new Object(), 205));
        hold(0, tagged(new Object(), 201), false);
        hold(0, tagged(new Object(), 201), true);
        untag(203, 204, 205);
    }

    static void awaitFreed(Set<Long> expected) throws InterruptedException {
        while (!expected.isEmpty()) {
            collect();
            for (long tag : takeFreed()) {
                if (!expected.remove(tag)) System.out.println("wrongly freed: " + tag);
            }
            Thread.sleep(1);
        }
    }

    // Against a model: tags follow their objects through collections, and each death is told once.
    static void randomTags() throws InterruptedException {
        Random random = new Random(19);
        Object[] objects = new Object[3000];
        long[][] tags = new long[2][objects.length];
        Set<Long> dead = new HashSet<>();
        int wrong = 0;
        for (long step = 1; step <= 60_000; step++) {
            int i = random.nextInt(objects.length);
            int environment = random.nextInt(2);
            if (objects[i] == null || random.nextInt(4) == 0) {
                for (int each = 0; each < 2; each++) {
                    if (tags[each][i] != 0) dead.add(each == 0 ? tags[each][i] : -tags[each][i]);
                    tags[each][i] = 0;
                }
                objects[i] = new byte[random.nextInt(10_000) == 0 ? 3 << 20 : 8];
            }
            if (getTag(environment, objects[i]) != tags[environment][i]) wrong++;
            setTag(environment, objects[i], tags[environment][i] = random.nextInt(8) == 0 ? 0 : step << 32);
            sink = new byte[1000];
            if (step % 20_000 == 0) collect();
        }
        System.out.println("wrong tags: " + wrong + ", dead: " + dead.size());
        awaitFreed(dead);
        System.out.println("found: " + withTags(Arrays.stream(tags[0]).filter(tag -> tag != 0).toArray()).length);
        for (Object object : objects) setTag(0, object, 0);
        disposeSecond();
    }

    // The young space has a gap after each thread's last object, and the walk must step over it.
    static void whileOthersAllocate() throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            threads.add(new Thread(() -> {
                for (int n = 0; !Thread.currentThread().isInterrupted(); n++) sink = new Object[] {new long[n % 50], "n" + n, new int[2][n % 3]};
            }));
        }
        threads.forEach(Thread::start);
        Object[] fresh = new Object[8];
        for (int i = 0; i < fresh.length; i++) {
            Thread.sleep(5);
            fresh[i] = tagged(new Parent(), 501);
            System.out.println("seen among others: " + iterateInFirstVersion(1, Parent.class, FOLLOWS).lines().count());
        }
        for (Thread thread : threads) thread.interrupt();
        for (Thread thread : threads) thread.join();
        for (Object object : fresh) setTag(0, object, 0);
    }

    static void unloading() throws Exception {
        tagged(new Dumped.PluginLoader().loadClass("Dumped$Plugin"), 301);
        awaitFreed(new HashSet<>(Set.of(301L)));
        System.out.println("a class is freed");
    }

    public static void main(String[] arguments) throws Exception {
        System.load(arguments[0]);
        show("misuse", misuse());
        walks();
        rootKinds();
        collect();
        whileOthersAllocate();
        randomTags();
        unloading();
        // Their events must come before VMDeath.
        for (int i = 0; i < 5000; i++) tagged(new Object(), 400);
        collect();
    }
}
