public class ScopedValues extends Show {
    static final ScopedValue<Integer> depth = ScopedValue.newInstance();
    static final ScopedValue<String> name = ScopedValue.newInstance();
    static int wrong;

    /** The stack overflows at every point of a binding's life, and each level must still see its own. */
    static void descend(int level) {
        try {
            ScopedValue.where(depth, level + 1).run(() -> {
                if (depth.get() != level + 1) wrong++;
                descend(level + 1);
            });
        } catch (StackOverflowError e) {
            if (depth.get() != level) wrong++;
        }
    }

    static void overflowFrom(int frames) {
        if (frames > 0) overflowFrom(frames - 1);
        else descend(0);
    }

    public static void main(String[] args) throws Exception {
        show("unbound", () -> name.isBound() + " " + name.orElse("none"));
        ScopedValue.where(name, "outer").where(depth, 0).run(() -> {
            show("bound", () -> name.get() + depth.get());
            ScopedValue.where(name, "inner").run(() -> {
                System.gc();
                show("rebound", () -> name.get() + depth.get());
            });
            show("restored", name::get);
            show("another thread", () -> VirtualThreads.inVirtualThread(name::isBound));
            for (int frames = 0; frames < 12; frames++) overflowFrom(frames);
            show("after overflows", () -> wrong + " " + depth.get());
        });
        show("unbound again", name::isBound);
    }
}
