// also with: -Xint --hot-after=4 --gc-stress=5003
// What a tuned stream leaves out must not show. Each case runs until it is hot, and then meets what its profile has not.
import java.util.function.IntSupplier;

public class TunedStreams {
    static final int HOT = 30_000;

    static class Cell {
        int value;
        int writes;
        Cell next;
        int[] items = {1, 2, 3};
        Object any = "text";

        int value() { return value; }
        int nextValue() { return next.value(); }
        int item(int index) { return items[index]; }
        int share(int parts) { return value / parts; }
        int textLength() { return ((String) any).length(); }
        void store(int index, int item) { items[index] = item; writes++; }
        void countThenStore(int index) { writes++; items[index] = writes; }

        int checked(int index) {
            if (index < 0) throw new IllegalArgumentException("index " + index);
            return index + value;
        }
    }

    static class Doubled extends Cell {
        @Override int value() { return 2 * value; }
    }

    static void show(String name, IntSupplier body) {
        try {
            System.out.println(name + " = " + body.getAsInt());
        } catch (RuntimeException e) {
            StringBuilder text = new StringBuilder(name + ": " + e.getClass().getSimpleName() + " " + e.getMessage());
            for (StackTraceElement frame : e.getStackTrace()) {
                if (frame.getMethodName().startsWith("lambda")) break;
                if (frame.getClassName().startsWith("Tuned")) text.append(" at " + frame.getMethodName() + ":" + frame.getLineNumber());
            }
            System.out.println(text);
        }
    }

    static int useAll(Cell cell, int index, int parts) {
        int sum = cell.value();
        sum += cell.nextValue();
        sum += cell.checked(index);
        sum += cell.item(index);
        sum += cell.share(parts);
        return sum + cell.textLength();
    }

    static int storeBoth(Cell cell, int first, int second) {
        cell.store(first, 7);
        cell.countThenStore(second);
        return cell.writes;
    }

    static Cell linked() {
        Cell cell = new Cell();
        cell.value = 12;
        cell.next = new Cell();
        cell.next.value = 5;
        return cell;
    }

    static void faultsInInlinedCode() {
        Cell cell = linked();
        for (int i = 0; i < HOT; i++) useAll(cell, i % 3, 1 + i % 4);
        show("usual", () -> useAll(cell, 2, 3));
        show("null receiver", () -> useAll(null, 0, 1));
        show("null inside", () -> useAll(new Cell(), 0, 1));
        show("thrown", () -> useAll(cell, -1, 1));
        show("index", () -> useAll(cell, 3, 1));
        show("zero", () -> useAll(cell, 0, 0));
        cell.next = new Doubled();
        cell.next.value = 50;
        show("override", () -> useAll(cell, 0, 1));
        cell.any = 1;
        show("cast", () -> useAll(cell, 0, 1));
    }

    static void writesHappenOnce() {
        Cell cell = linked();
        for (int i = 0; i < HOT; i++) storeBoth(cell, i % 3, i % 2);
        show("fault before a write", () -> storeBoth(cell, 3, 0));
        System.out.println(cell.writes);
        show("fault after a write", () -> storeBoth(cell, 0, 3));
        System.out.println(cell.writes);
    }

    static byte lowByte(int x) { return (byte) x; }
    static boolean isOdd(int x) { return (x & 1) != 0; }
    static int halved(int x, int[] table) { x >>= 1; return table[x & 7] + x; }
    static long mixed(long a, int b) { a ^= a << 7; return a + b++ + b; }
    static double scaled(double x, float by) { return x < 0 ? -x : x * by; }
    static int kind(int x) { return switch (x & 7) { case 0, 1 -> 0; case 2 -> 1; case 5 -> 9; default -> 2; }; }

    static long arguments(int rounds, int[] table) {
        long hash = 1;
        double sum = 0;
        for (int i = 0, x = 3; i < rounds; i++) {
            try {
                x = halved(x * 31 + i, table) + lowByte(x);
            } catch (ArrayIndexOutOfBoundsException e) {
                hash += x;
            }
            hash = mixed(hash, x) + x;
            if (isOdd(x)) sum += scaled(x % 100, 0.5f);
            switch (kind(i)) {
                case 0 -> hash++;
                case 1 -> hash *= 3;
                case 2 -> hash -= i;
                default -> hash = ~hash;
            }
        }
        return hash + (long) sum;
    }

    interface Shape { int sides(); }
    record Triangle() implements Shape { public int sides() { return 3; } }
    record Square() implements Shape { public int sides() { return 4; } }
    record Polygon(int sides) implements Shape {}

    static int countSides(Shape[] shapes) {
        int sum = 0;
        for (Shape shape : shapes) sum += shape.sides() + (shape instanceof Square ? 100 : 0);
        return sum;
    }

    static void receivers() {
        Shape[] two = {new Triangle(), new Square(), new Square()};
        for (int i = 0; i < HOT; i++) countSides(two);
        show("two classes", () -> countSides(two));
        show("a third", () -> countSides(new Shape[] {new Square(), new Polygon(9), new Triangle()}));
        show("no receiver", () -> countSides(new Shape[] {new Square(), null}));
    }

    // charAt makes a call for a string that is not Latin-1, and the slots of the first block are reused with other types.
    static double reusedSlots(String text, int rounds) {
        double total = 0;
        for (int i = 0; i < rounds; i++) {
            { int letter = text.charAt(i % text.length()); total += letter + letter; }
            { double half = i * 0.5; total += half * half % 7; }
            { long wide = (long) i << 33; total += (wide + wide) >>> 34; }
        }
        return total;
    }

    static int sumOfRows(int[][] rows, int[] row) {
        int sum = row.length;
        for (int i = 0; i < rows.length; i++) {
            sum += row[0];
            row = rows[i];
        }
        return sum;
    }

    static void nullAfterATest() {
        int[][] rows = {{1}, {2}, {3}, {4}};
        for (int i = 0; i < HOT; i++) sumOfRows(rows, rows[0]);
        show("rows", () -> sumOfRows(rows, rows[3]));
        rows[2] = null;
        show("null row", () -> sumOfRows(rows, rows[0]));
    }

    static volatile boolean isDone;
    static volatile int spins;

    static boolean goesOn() { return !isDone; }

    // The loop's only poll is on a branch beside inlined code, and its array moves while it is in a register.
    static void collectionsDuringALoop() throws InterruptedException {
        Thread collector = new Thread(() -> {
            while (spins < 10 * HOT) Thread.yield();
            for (int i = 0; i < 5; i++) System.gc();
            isDone = true;
        });
        collector.start();
        int[] counts = new int[4];
        int rounds = 0;
        double half = 0;
        while (goesOn()) {
            counts[rounds & 3]++;
            half += 0.5;
            spins = ++rounds;
        }
        collector.join();
        System.out.println(counts[0] + counts[1] + counts[2] + counts[3] == rounds && half * 2 == rounds);
    }

    public static void main(String[] args) throws InterruptedException {
        faultsInInlinedCode();
        writesHappenOnce();
        System.out.println(arguments(3 * HOT, new int[] {3, 1, 4, 1, 5, 9, 2, 6}));
        System.out.println(arguments(1000, new int[] {2, 7, 1, 8, 2}));
        receivers();
        System.out.println(reusedSlots("plain", 3 * HOT) + " " + reusedSlots("\u03b1\u03b2c", 1000));
        nullAfterATest();
        collectionsDuringALoop();
    }
}
