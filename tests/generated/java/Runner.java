import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;

/** Runner FOLDER [CLASS...] runs the generated classes in a folder, each in a loader that then dies. */
public final class Runner {
    /** The arguments of one call of a RandomCase. Making them resets the statics of Box. */
    static final class Round {
        final int i;
        final long j;
        final float f;
        final double d;
        final Box first;
        final Box other;
        final Box second;

        Round(int round) {
            i = round % 5 - 1;
            j = Edges.LONGS[round % Edges.LONGS.length];
            f = round * 0.75f;
            d = Edges.DOUBLES[round % Edges.DOUBLES.length];
            first = new Box(round + 1);
            other = round % 4 == 3 ? first : new Box.Sub(-round);
            second = round % 8 == 6 ? null : other;
            first.fieldL = other;
            first.arrayL[1] = round % 8 == 5 ? null : other;
            Box.resetStatics(first);
        }

        long on(RandomCase subject) {
            return subject.body(i, j, f, d, first, second);
        }
    }

    /** What RandomGenerator's classes extend. */
    public abstract static class RandomCase implements Runnable {
        public abstract long body(int i, long j, float f, double d, Box first, Box second);

        /** A few cases run long enough to count as hot: 20 of the first thousand, and 2 of each later one. */
        @Override
        public void run() {
            String name = getClass().getName();
            long seed = Long.parseLong(name.substring("Seed".length()));
            long place = seed % (seed < 1000 ? 100 : 1000);
            int rounds = place == 7 || place == 8 ? 1200 : 8;
            for (int round = 0; round < rounds; round++) {
                Round call = new Round(round);
                try {
                    Log.value(call.on(this));
                } catch (RuntimeException exception) {
                    Log.caught(exception);
                }
                call.first.logEverything();
                call.other.logEverything();
            }
            Log.report(name);
        }
    }

    static final class FolderLoader extends ClassLoader {
        private final String folder;

        FolderLoader(String folder) {
            this.folder = folder;
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            try (InputStream file = new FileInputStream(new File(folder, name + ".class"))) {
                byte[] bytes = file.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    private Runner() {}

    public static CallSite link(MethodHandles.Lookup lookup, String name, MethodType type)
            throws ReflectiveOperationException {
        return new ConstantCallSite(lookup.findStatic(lookup.lookupClass(), name, type));
    }

    public static void main(String[] arguments) throws ReflectiveOperationException {
        String[] names = arguments.length > 1 ? Arrays.copyOfRange(arguments, 1, arguments.length)
                                              : new File(arguments[0]).list();
        Arrays.sort(names);
        for (String file : names) {
            if (file.contains("$")) {
                continue;
            }
            String name = file.replace(".class", "");
            System.out.println(name); // Names the case if it ends the process.
            Log.start();
            ((Runnable) new FolderLoader(arguments[0]).findClass(name).getConstructor().newInstance()).run();
        }
    }
}
