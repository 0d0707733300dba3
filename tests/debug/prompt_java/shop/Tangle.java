package shop;

/** Two threads each hold the lock that the other wants. */
public class Tangle {
    static class Fork {}

    static class Knife {}

    static volatile boolean leftHolds, rightHolds;

    static void take(Object first, Object second, boolean isLeft) {
        synchronized (first) {
            if (isLeft) leftHolds = true;
            else rightHolds = true;
            while (!leftHolds || !rightHolds) Thread.yield();
            synchronized (second) {}
        }
    }

    static void stuck() {}

    public static void main(String[] args) {
        Object fork = new Fork(), knife = new Knife();
        Thread left = new Thread(() -> take(fork, knife, true), "left");
        Thread right = new Thread(() -> take(knife, fork, false), "right");
        left.start();
        right.start();
        while (left.getState() != Thread.State.BLOCKED || right.getState() != Thread.State.BLOCKED) Thread.yield();
        stuck();
        System.exit(0);
    }
}
