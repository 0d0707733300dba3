import java.util.concurrent.CountDownLatch;

/** Natives of the program's own that wait for another thread. */
public class Natives {
    static volatile boolean isSet;
    static final CountDownLatch calledBack = new CountDownLatch(1);

    static native void await();
    static native void open();
    static native void spinUntilSet();
    static native void fillCritically(int[] array);
    static native void callBackLater();

    static void callBack() { calledBack.countDown(); }

    static void whileOtherWaits(Runnable waits, Runnable releases) throws Exception {
        Thread other = new Thread(waits);
        other.start();
        while (other.getStackTrace().length == 0 || !other.getStackTrace()[0].isNativeMethod()) {
            if (!other.isAlive()) break;
            Thread.yield();
        }
        releases.run();
        other.join();
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("waiting_natives");
        int[] array = {0};
        switch (args[0]) {
            case "sleeps" -> whileOtherWaits(Natives::await, Natives::open);
            case "spins" -> whileOtherWaits(Natives::spinUntilSet, () -> isSet = true);
            case "critical" -> {
                whileOtherWaits(() -> fillCritically(array), System::gc);
                if (array[0] != 42) throw new AssertionError();
            }
            default -> {
                callBackLater();
                calledBack.await();
                if (args[0].equals("attaches-then-stalls")) new CountDownLatch(1).await();
            }
        }
        System.out.println("done");
    }
}
