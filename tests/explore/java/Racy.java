import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/** Each method has a bug that only some schedules show. */
public class Racy extends Threads {
    static int count, low, high;
    static volatile int flag;
    static Object garbage;

    public static void main(String[] args) throws Throwable {
        runCase(Racy.class, args[0]);
    }

    static void lostUpdate() throws Exception {
        // A test knows the number of the next line.
        together(() -> count++, () -> count++);
        check(count == 2);
    }

    static void inLibrary() throws Exception {
        List<Integer> list = new ArrayList<>();
        together(() -> list.add(1), () -> list.add(2));
        check(list.size() == 2);
    }

    static void checkThenAct() throws Exception {
        Map<String, String> map = new ConcurrentHashMap<>();
        Body fill = () -> check(map.containsKey("key") || map.put("key", "value") == null);
        together(fill, fill);
    }

    static void throughHandle() throws Exception {
        VarHandle handle = MethodHandles.lookup().findStaticVarHandle(Racy.class, "flag", int.class);
        together(() -> check((int) handle.getAndAdd(1) < 2), () -> flag++);
        check(flag == 2);
    }

    static void fill(List<Integer> list, int size) {
        for (int i = 0; i < size; i++) list.add(i);
    }

    /** The same bytecodes first run on a list of the thread's own. */
    static void afterOwnWork() throws Exception {
        List<Integer> shared = new ArrayList<>();
        Body body = () -> {
            fill(new ArrayList<>(), 20_000);
            fill(shared, 1);
        };
        together(body, body);
        check(shared.size() == 2);
    }

    static void acrossCollections() throws Exception {
        together(() -> {
            low = 1;
            high = 1;
        }, () -> {
            for (int i = 0; i < 2_000; i++) garbage = new byte[5_000];
            check(low <= high);
        });
    }

    static void afterSleeps() throws Exception {
        Body body = () -> {
            Thread.sleep(60_000);
            count++;
        };
        together(body, body);
        check(count == 2);
    }

    static void ofDepthThree() throws Exception {
        together(() -> {
            flag = 1;
            flag = 2;
            flag = 3;
        }, () -> check(flag != 1 || flag != 3));
    }

    static void inTasks() throws Exception {
        ExecutorService pool = Runtime.version().feature() < 21 ? Executors.newFixedThreadPool(2)
                : (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
        Callable<Integer> task = () -> count++;
        pool.invokeAll(List.of(task, task));
        pool.shutdown();
        check(count == 2);
    }

    synchronized void call(Racy other) {
        if (other != null) other.call(null);
    }

    static void synchronizedMethods() throws Exception {
        Racy left = new Racy(), right = new Racy();
        together(() -> left.call(right), () -> right.call(left));
    }

    static void philosophers() throws Exception {
        Lock[] forks = new Lock[4];
        Body[] diners = new Body[forks.length];
        Arrays.setAll(forks, i -> new ReentrantLock());
        Arrays.setAll(diners, i -> () -> {
            Lock left = forks[i], right = forks[(i + 1) % forks.length];
            left.lock();
            right.lock();
            right.unlock();
            left.unlock();
        });
        together(diners);
    }

    static class First {
        static int value = Second.value + 1;
    }

    static class Second {
        static int value = First.value + 1;
    }

    static void initializers() throws Exception {
        together(First::new, Second::new);
    }

    static void missedSignal() throws Exception {
        Object lock = new Object();
        together(() -> {
            if (flag != 0) return;
            synchronized (lock) {
                lock.wait();
            }
        }, () -> {
            flag = 1;
            synchronized (lock) {
                lock.notify();
            }
        });
    }

    static void endless() throws Exception {
        together(() -> {
            flag = 1;
            flag = 0;
        }, () -> {
            if (flag == 1) while (flag != 2) Thread.onSpinWait();
        });
    }

    static void sleepsForOrder() throws Exception {
        together(() -> flag = 1, () -> {
            Thread.sleep(50);
            check(flag == 1);
        });
    }
}
