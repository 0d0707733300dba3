import codelet.Cost;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
import java.util.stream.*;

/** Does the same work in each way that is named, inside `gated`. With -Dmeasure=true it prints the costs. */
public class HandedWork {
    interface Way {
        void run() throws Exception;
    }

    static final Lock LOCK = new ReentrantLock();
    static volatile long sink;
    static volatile boolean isOver;

    static void work(int rounds) {
        long sum = 0;
        for (int i = 0; i < rounds; i++) {
            sum += i ^ sum;
        }
        sink = sum;
    }

    static void work() {
        work(1_000_000);
    }

    static Thread start(Way way) {
        Thread thread = new Thread(() -> perform(way));
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static void perform(Way way) {
        try {
            way.run();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    static void gated(Way way) {
        perform(way);
    }

    /** A worker of the program's own, which waits on a monitor. */
    static class Mailbox {
        boolean isFull;

        synchronized void await(boolean wanted) throws InterruptedException {
            while (isFull != wanted) {
                wait();
            }
        }

        synchronized void set(boolean value) {
            isFull = value;
            notifyAll();
        }
    }

    /** Prepares what exists before the measurement. */
    static Way prepare(String name) throws Exception {
        switch (name) {
            case "here": return HandedWork::work;
            case "thread": return () -> start(() -> start(HandedWork::work).join()).join();
            case "new-pool": return () -> Executors.newSingleThreadExecutor().submit(() -> work()).get();
            case "old-pool": {
                ThreadPoolExecutor pool = (ThreadPoolExecutor) Executors.newFixedThreadPool(2);
                pool.prestartAllCoreThreads();
                return () -> pool.submit(() -> work()).get();
            }
            case "busy-pool": {
                ExecutorService pool = Executors.newSingleThreadExecutor();
                pool.execute(() -> work(3_000_000));
                return () -> pool.submit(() -> work()).get();
            }
            case "scheduled": {
                ScheduledExecutorService pool = Executors.newScheduledThreadPool(1);
                pool.submit(() -> {}).get();
                return () -> pool.schedule(() -> work(), 0, TimeUnit.SECONDS).get();
            }
            case "parallel":
                IntStream.range(0, 100).parallel().sum();
                return () -> IntStream.range(0, 10).parallel().forEach(i -> work(100_000));
            case "future": return () -> CompletableFuture.runAsync(() -> {}).thenRunAsync(HandedWork::work).get();
            case "monitor": {
                Mailbox box = new Mailbox();
                Thread worker = start(() -> {
                    box.await(true);
                    work();
                    box.set(false);
                });
                while (worker.getState() != Thread.State.WAITING) {
                    Thread.yield();
                }
                return () -> {
                    box.set(true);
                    box.await(false);
                };
            }
            case "background":
                start(() -> {
                    while (!isOver) {
                        LOCK.lock();
                        work(100);
                        LOCK.unlock();
                        work(1000);
                    }
                });
                return () -> {
                    LOCK.lock();
                    work(500_000);
                    LOCK.unlock();
                    work(500_000);
                };
            case "neighbour": {
                CyclicBarrier barrier = new CyclicBarrier(2);
                start(() -> Cost.of(() -> perform(() -> {
                    barrier.await();
                    work(3_000_000);
                    barrier.await();
                })));
                return () -> {
                    barrier.await();
                    work();
                    barrier.await();
                };
            }
            default: throw new IllegalArgumentException(name);
        }
    }

    public static void main(String[] args) throws Exception {
        for (String name : args) {
            Way way = prepare(name);
            if (Boolean.getBoolean("measure")) {
                System.out.println(name + " " + Cost.of(() -> gated(way)));
            } else {
                gated(way);
            }
            isOver = name.equals("background");
        }
        System.exit(0);
    }
}
