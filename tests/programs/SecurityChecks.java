// flags: -Djava.security.manager=allow; until: 21
import java.security.*;
import java.util.PropertyPermission;
import java.util.concurrent.*;

/** The security manager's view of the stack, and the VM's own threads under it. */
@SuppressWarnings({"removal", "deprecation"})
public class SecurityChecks {
    static final CountDownLatch finalized = new CountDownLatch(1);

    static void attempt(String what, Callable<?> action) {
        try {
            action.call();
            System.out.println(what + ": allowed");
        } catch (Throwable e) {
            System.out.println(what + ": " + (e.getCause() != null ? e.getCause() : e));
        }
    }

    static Object read() { return System.getProperty("granted"); }

    static class Manager extends SecurityManager {
        String callers() { return java.util.Arrays.toString(getClassContext()); }
    }

    public static void main(String[] args) throws Exception {
        ProtectionDomain own = SecurityChecks.class.getProtectionDomain();
        Policy.setPolicy(new Policy() {
            @Override public boolean implies(ProtectionDomain domain, Permission permission) {
                return domain == own && permission.equals(new PropertyPermission("granted", "read"));
            }
        });
        Manager manager = new Manager();
        System.setSecurityManager(manager);
        System.out.println(Manager.class.getDeclaredMethod("callers").invoke(manager));

        var nothing = new AccessControlContext(new ProtectionDomain[] {new ProtectionDomain(null, new Permissions())});
        PrivilegedAction<Object> reading = SecurityChecks::read;
        attempt("granted", SecurityChecks::read);
        attempt("not granted", () -> System.getProperty("user.home"));
        attempt("restricted", () -> AccessController.doPrivileged(reading, nothing));
        attempt("privileged again", () -> AccessController.doPrivileged(
            (PrivilegedAction<Object>) () -> AccessController.doPrivileged(reading), nothing));
        attempt("inherited", () -> {
            FutureTask<Object> task = new FutureTask<>(SecurityChecks::read);
            AccessController.doPrivileged((PrivilegedAction<Thread>) () -> new Thread(task), nothing).start();
            return task.get();
        });
        attempt("by reflection", () -> System.class.getMethod("getenv").invoke(null));
        attempt("closed package", () -> Class.forName("sun.misc.Unsafe"));
        attempt("closed package by constant", () -> sun.misc.Signal.class);

        new Object() {
            @Override protected void finalize() { finalized.countDown(); }
        };
        do System.gc(); while (!finalized.await(10, TimeUnit.MILLISECONDS));
        System.out.println("finalized");
    }
}
