import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;

/** Runs one generated class again and again, with the same steps each time. For a test that holds the VM. */
public final class Repeater {
    private static Runner.RandomCase subject;
    private static WeakReference<Object> doomed;

    private Repeater() {}

    public static void load(String folder, String name) throws ReflectiveOperationException {
        subject = (Runner.RandomCase) new Runner.FolderLoader(folder).findClass(name).getConstructor().newInstance();
    }

    /** The reference handler takes a turn between the two runs. */
    public static void runAroundCollection() {
        run();
        doomed = new WeakReference<>(new Object(), new ReferenceQueue<>());
        System.gc();
        run();
    }

    /** Rounds 5 and 6 have nulls, and so faults. */
    public static void run() {
        Log.startWithoutLines();
        for (int round : new int[] {3, 5, 6}) {
            try {
                Log.value(new Runner.Round(round).on(subject));
            } catch (RuntimeException exception) {
                Log.value(0);
            }
        }
    }
}
