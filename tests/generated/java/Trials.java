import java.lang.reflect.Constructor;
import java.lang.reflect.Field;

/** Prepares the classes of RandomGenerator and SourceGenerator for tests/opto/random_graphs_test.cpp. */
public final class Trials {
    /** Enough to fill the method's profile. */
    private static final int WARM_CALLS = 140;

    private Trials() {}

    static Class<?> load(String folder, int seed) throws ReflectiveOperationException {
        Class<?> type = new Runner.FolderLoader(folder).loadClass("Seed" + seed);
        Object subject = type.getConstructor().newInstance();
        Log.startWithoutLines();
        Inputs in = new Inputs(seed);
        int calls = subject instanceof World world ? Math.max(3, WARM_CALLS / world.rounds()) : WARM_CALLS;
        for (int call = 0; call < calls; call++) {
            try {
                if (subject instanceof World world) {
                    in.next();
                    world.run(in);
                } else {
                    new Runner.Round(call % 3).on((Runner.RandomCase) subject);
                }
            } catch (Throwable thrown) {
                continue; // Exceptions belong in the profile too.
            }
        }
        return type;
    }

    /**
     * An instance, the arguments of its generated method, and then the classes whose statics the method may write.
     * The same trial always gives equal objects, and resets those statics.
     */
    static Object[] arguments(Class<?> type, int trial) throws ReflectiveOperationException {
        Object subject = type.getConstructor().newInstance();
        if (subject instanceof Runner.RandomCase) {
            Log.startWithoutLines();
            Runner.Round call = new Runner.Round(1 + trial);
            return new Object[] {subject, call.i, call.j, call.f, call.d, call.first, call.second, Box.class, Log.class};
        }
        Field base = type.getDeclaredField("base");
        Constructor<?> constructor = base.getType().getDeclaredConstructor();
        base.setAccessible(true);
        constructor.setAccessible(true);
        base.set(null, constructor.newInstance());
        World.counter = 0;
        Inputs in = new Inputs(Integer.parseInt(type.getName().substring("Seed".length())));
        in.phase = trial % Inputs.PHASES;
        for (int i = 0; i <= trial; i++) in.next();
        return new Object[] {subject, in, in.n, in.p, in.q, in.w, in.d, in.a, in.b, in.bytes, in.objects, in.o, in.x, in.s,
            World.class, type};
    }
}
