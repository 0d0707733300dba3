import static org.objectweb.asm.Opcodes.*;

import java.util.concurrent.CountDownLatch;
import org.objectweb.asm.tree.*;

/** A caller that has folded or inlined a method sees its new code at once, wherever the caller stands meanwhile. */
public class Folds {
    static final int ROUNDS = 60_000;

    // Each case has a class of its own, since a method that has been changed is never folded again.
    static class Called { int old = 1, fresh = 1000; final int get() { return old; } }
    static class Caught { int old = 1, fresh = 1000; final int get() { return old; } }
    static class Linked { int old = 1, fresh = 1000; final int get() { return old; } }
    static class Locked { int old = 1, fresh = 1000; final int get() { return old; } }
    static class Looped { int old = 1, fresh = 1000; final int get() { return old; } }
    static class Nested { int old = 1, fresh = 1000; int get() { return old; } int twice() { return 2 * get() + 1; } }
    static class Base { Base() {} }
    static class Derived extends Base { Derived() {} }

    static void readFresh(Class<?> type) {
        Agent.redefine(type, node -> Agent.method(node, "get").instructions.forEach(each -> {
            if (each instanceof FieldInsnNode read) read.name = "fresh";
        }));
    }

    static int atRound(int round, Class<?> type) {
        if (round == ROUNDS - 1) readFresh(type);
        return 3;
    }

    static double duringCall(Called box, int round, long wide, double real) {
        return real + (wide + (7 + (round + 1 - (round + (atRound(round, Called.class) + box.get())))));
    }

    static void fail(int round) {
        atRound(round, Caught.class);
        if (round % 1000 == 999) throw new IllegalStateException();
    }

    static int duringThrow(Caught box, int round) {
        try {
            fail(round);
            return 0;
        } catch (IllegalStateException e) {
            return box.get();
        }
    }

    static class Late {
        static int value = atRound(ROUNDS - 1, Linked.class);
    }

    static int duringInitialiser(Linked box, int round) {
        return round < ROUNDS - 1 ? box.get() : round - (round + 5) + (Late.value + box.get());
    }

    static int duringLock(Locked box) {
        synchronized (box) {
            return box.get();
        }
    }

    static int blockedMeanwhile() throws InterruptedException {
        Locked box = new Locked();
        for (int round = 0; round < ROUNDS; round++) duringLock(box);
        int[] result = new int[1];
        Thread blocked = new Thread(() -> result[0] = duringLock(box));
        synchronized (box) {
            blocked.start();
            while (blocked.getState() != Thread.State.BLOCKED) Thread.yield();
            readFresh(Locked.class);
        }
        blocked.join();
        return result[0];
    }

    static void loopsMeanwhile() throws InterruptedException {
        Looped box = new Looped();
        CountDownLatch warm = new CountDownLatch(1);
        Thread looping = new Thread(() -> {
            for (long round = 0; box.get() == 1; round++) {
                if (round == 10 * ROUNDS) warm.countDown();
            }
        });
        looping.start();
        warm.await();
        readFresh(Looped.class);
        looping.join();
    }

    static int nested(Nested box, int round) {
        return atRound(round, Nested.class) + box.twice();
    }

    public static int constructed;

    static void construct(int round) {
        if (round == ROUNDS - 2) {
            Agent.redefine(Base.class, node -> {
                InsnList count = new InsnList();
                count.add(new FieldInsnNode(GETSTATIC, "Folds", "constructed", "I"));
                count.add(new InsnNode(ICONST_1));
                count.add(new InsnNode(IADD));
                count.add(new FieldInsnNode(PUTSTATIC, "Folds", "constructed", "I"));
                Agent.method(node, "<init>").instructions.insert(count);
            });
        }
        new Derived();
    }

    static int intrinsic(int round) {
        if (round == ROUNDS - 1) {
            Agent.redefine(Long.class, node -> Agent.method(node, "bitCount").instructions.forEach(each -> {
                if (each instanceof IntInsnNode mask && mask.operand == 0x7f) mask.operand = 0x7e;
            }));
        }
        return Long.bitCount(7);
    }

    public static void main(String[] args) throws InterruptedException {
        Called called = new Called();
        Caught caught = new Caught();
        Linked linked = new Linked();
        Nested nested = new Nested();
        double[] last = new double[5];
        for (int round = 0; round < ROUNDS; round++) {
            last[0] = duringCall(called, round, 1L << 40, 0.5);
            last[1] = duringThrow(caught, round);
            last[2] = duringInitialiser(linked, round);
            last[3] = nested(nested, round);
            construct(round);
            last[4] = intrinsic(round);
        }
        loopsMeanwhile();
        System.out.printf("call %.1f, throw %.0f, initialiser %.0f, nested %.0f, intrinsic %.0f, constructor %d, lock %d%n",
            last[0], last[1], last[2], last[3], last[4], constructed, blockedMeanwhile());
    }
}
