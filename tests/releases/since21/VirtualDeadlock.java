import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/** Each of two virtual threads wants the other's lock. */
public class VirtualDeadlock {
    static final Lock first = new ReentrantLock(), second = new ReentrantLock();

    static Thread take(String name, Lock one, Lock other, CountDownLatch both) {
        return Thread.ofVirtual().name(name).start(() -> {
            one.lock();
            both.countDown();
            while (both.getCount() != 0) Thread.yield();
            other.lock();
        });
    }

    public static void main(String[] args) throws InterruptedException {
        CountDownLatch both = new CountDownLatch(2);
        take("left", first, second, both);
        take("right", second, first, both).join();
    }
}
