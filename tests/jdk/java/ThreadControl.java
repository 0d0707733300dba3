import java.lang.management.ManagementFactory;
import java.lang.management.MonitorInfo;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;

/** Stopping and suspending threads, and what the management beans say of locks. */
@SuppressWarnings({"deprecation", "removal"})
public class ThreadControl {
    static final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    static volatile long spins;

    static void check(boolean condition, String what) {
        if (!condition) throw new AssertionError(what);
    }

    static Thread start(Runnable body) {
        Thread thread = new Thread(body);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void await(Thread thread, Thread.State state) {
        while (thread.getState() != state) Thread.yield();
    }

    static void stopEndsASleep() throws Exception {
        Throwable[] caught = new Throwable[1];
        Thread sleeper = start(() -> {
            try {
                Thread.sleep(1_000_000);
            } catch (Throwable e) {
                caught[0] = e;
            }
        });
        await(sleeper, Thread.State.TIMED_WAITING);
        sleeper.stop();
        sleeper.join();
        check(caught[0] instanceof ThreadDeath, "the sleeper got " + caught[0]);
    }

    static void suspendHoldsALoop() throws Exception {
        Thread spinner = start(() -> {
            while (true) spins++;
        });
        while (spins == 0) Thread.yield();
        spinner.suspend();
        Thread.sleep(50);
        long before = spins;
        Thread.sleep(50);
        check(spins == before && threads.getThreadInfo(spinner.getId()).isSuspended(), "suspended");
        spinner.resume();
        while (spins == before) Thread.yield();
        spinner.stop();
        spinner.join();
    }

    static void lockInsideMonitor(Object monitor, ReentrantLock lock) {
        synchronized (monitor) {
            lock.lock();
        }
    }

    static void aMixedDeadlockIsFound() throws Exception {
        Object monitor = new Object();
        ReentrantLock lock = new ReentrantLock();
        CountDownLatch locked = new CountDownLatch(1);
        Thread owner = start(() -> {
            lock.lock();
            locked.countDown();
            while (!lock.hasQueuedThreads()) Thread.yield();
            synchronized (monitor) {
                lock.unlock();
            }
        });
        locked.await();
        Thread parked = start(() -> lockInsideMonitor(monitor, lock));
        await(owner, Thread.State.BLOCKED);
        await(parked, Thread.State.WAITING);

        long[] ids = {owner.getId(), parked.getId()};
        check(Arrays.equals(Arrays.stream(threads.findDeadlockedThreads()).sorted().toArray(), ids), "the cycle");
        check(threads.findMonitorDeadlockedThreads() == null, "no cycle of monitors alone");
        ThreadInfo[] infos = threads.getThreadInfo(ids, true, true);
        check(infos[0].getLockOwnerId() == ids[1] && infos[1].getLockOwnerId() == ids[0], "owners");
        check(infos[0].getLockedSynchronizers().length == 1 && infos[0].getLockedMonitors().length == 0, "held locks");
        MonitorInfo held = infos[1].getLockedMonitors()[0];
        check(held.getLockedStackFrame().getMethodName().equals("lockInsideMonitor"), "the locking frame");
    }

    public static void main(String[] args) throws Exception {
        stopEndsASleep();
        suspendHoldsALoop();
        aMixedDeadlockIsFound();
        System.out.println("passed");
    }
}
