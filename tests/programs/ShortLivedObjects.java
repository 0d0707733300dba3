// flags: -Xmx32m -XX:-OmitStackTraceInFastThrow; also with: -Xbatch --compile-after=50 --deopt-stress=13 --gc-stress=997
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntToLongFunction;

/** Objects that compiled code leaves out, and that must be there, whole and locked, when it is left. */
public final class ShortLivedObjects {
    static final int ROUNDS = 20_000;
    static final List<Integer> STEPS = new ArrayList<>(List.of(3, 1, 400, 1, 5));
    static Object kept;
    static Listener listener = new Listener();

    record Point(double x, long y) {
        static final Point ORIGIN = new Point(0, 0);

        Point plus(int by) {
            return new Point(x + by / 4.0, y + by);
        }
    }

    static class Node implements Cloneable {
        boolean flag;
        byte tiny;
        char unit;
        float real;
        long wide;
        Object other;
        int[] numbers;

        synchronized long add(int by) {
            return wide += listener.hear(by);
        }

        synchronized boolean isHeld(int round) {
            return round == ROUNDS - 1 && Thread.holdsLock(this);
        }

        Node copy() {
            try {
                return (Node) clone();
            } catch (CloneNotSupportedException e) {
                throw new AssertionError(e);
            }
        }

        long sum() {
            return (flag ? 1 : 0) + tiny + unit + (long) real + wide + (numbers != null ? numbers[1] : 0);
        }
    }

    static final class Subnode extends Node {
        int more = 7;
    }

    static class Listener {
        int hear(int number) {
            return number;
        }
    }

    static final class LateListener extends Listener {
        @Override
        int hear(int number) {
            return -number;
        }
    }

    static void show(String name, IntToLongFunction body) {
        long hash = 0;
        for (int round = 0; round < ROUNDS; round++) hash = hash * 31 + body.applyAsLong(round);
        System.out.println(name + " " + hash);
    }

    static Node filled(int round) {
        Node node = new Node();
        node.flag = round % 2 == 0;
        node.tiny = (byte) round;
        node.unit = (char) -round;
        node.real = round / 8f;
        node.wide = (long) round << 33;
        node.numbers = new int[] {1, round};
        return node;
    }

    static long nested(int round) {
        Node inner = filled(round);
        Node outer = new Node();
        outer.other = inner;
        Node twin = new Node();
        twin.other = inner;
        if (round == ROUNDS - 1) return outer.other == twin.other ? ((Node) (kept = twin.other)).sum() : -1;
        return inner.sum();
    }

    static long rareEscape(int round) {
        Node node = filled(round);
        if (round % 100 != 0) return node.sum();
        kept = node;
        node.tiny++;
        return ((Node) kept).sum() + (kept == node ? 1 : 0);
    }

    static long locks(int round) {
        Node first = new Node();
        Node second = new Node();
        synchronized (first) {
            synchronized (STEPS) {
                synchronized (second) {
                    synchronized (first) {
                        if (round == ROUNDS - 2) second.notify();
                        return first.add(round) + (second.isHeld(round) ? 5 : 0);
                    }
                }
            }
        }
    }

    static long throwsWhileLocked(int round) {
        Node node = filled(round);
        try {
            synchronized (node) {
                node.wide += 1000 / (ROUNDS - 10 - round);
            }
        } catch (ArithmeticException e) {
            return Thread.holdsLock(node) ? -1 : node.sum();
        }
        return node.wide;
    }

    // The new class stops this code in a call, since it has inlined the method that the class overrides.
    static long overridden(int round) {
        Node node = filled(round);
        synchronized (node) {
            changeListenerAt(round);
            return node.add(round) + node.sum();
        }
    }

    static void changeListenerAt(int round) {
        for (int i = 0; i < 2; i++) {
            switch (round + i) {
                case ROUNDS - 5 -> listener = new LateListener();
                case ROUNDS / 2, 1, 2, 3, 1000, 2000, 3000, 4000, 5000, 6000, 7000, 8000, 9000, 11_000, 12_000, 13_000, 14_000, 15_000, 16_000,
                     17_000, 18_000, 19_000, 50, 60, 70, 80, 90, 100, 110, 120, 130, 140 -> kept = null;
                default -> { }
            }
        }
    }

    static long boxes(int round) {
        Long sum = 0L;
        for (Integer step : STEPS) sum += step * (round % 50);
        Integer small = round % 300;
        if (round >= ROUNDS - 300) return sum + (small == Integer.valueOf(round % 300) ? 1 : 0);
        return sum + (round % 3 == 0 ? Optional.<Integer>empty() : Optional.of(small)).map(x -> x * 2).orElse(-1);
    }

    static long carried(int round) {
        Point at = round % 7 == 0 ? Point.ORIGIN : new Point(1, round);
        for (int i = 0; i < round % 4; i++) at = at.plus(i);
        if (round >= ROUNDS - 30) return at == Point.ORIGIN ? -1 : at.hashCode();
        return at.y() + (long) at.x();
    }

    static long clones(int round) {
        Node copy = (round < ROUNDS - 50 ? filled(round) : new Subnode()).copy();
        int[][] grid = new int[2][round % 3];
        return copy.sum() + (copy instanceof Subnode sub ? sub.more : 0) + grid[1].length + (grid[0] != grid[1] ? 1 : 0);
    }

    static long fillsHeap(List<long[]> hoard, int count) {
        Node node = filled(count);
        try {
            for (int i = 0; i < count; i++) hoard.add(new long[20_000]);
        } catch (OutOfMemoryError e) {
            hoard.clear();
        }
        return node.sum();
    }

    public static void main(String[] args) {
        show("nested", ShortLivedObjects::nested);
        show("rare escape", ShortLivedObjects::rareEscape);
        show("locks", ShortLivedObjects::locks);
        show("throws while locked", ShortLivedObjects::throwsWhileLocked);
        show("overridden", ShortLivedObjects::overridden);
        show("boxes", ShortLivedObjects::boxes);
        show("carried", ShortLivedObjects::carried);
        show("clones", ShortLivedObjects::clones);
        show("full heap", round -> fillsHeap(new ArrayList<>(), round == ROUNDS - 1 ? 1000 : round % 500 == 0 ? 1 : 0));
    }
}
