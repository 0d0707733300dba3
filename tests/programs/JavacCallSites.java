// also with: --disable=direct-sites
import java.io.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;

/** The lambdas, concatenations and records that javac writes, as a program can tell them apart. */
public class JavacCallSites {
    static final List<String> calls = new ArrayList<>();

    static final class Noisy {
        final String name;

        Noisy(String name) { this.name = name; }

        @Override public String toString() { calls.add(name); return name.equals("none") ? null : name; }
        @Override public int hashCode() { calls.add(name); return name.length(); }
        @Override public boolean equals(Object other) { calls.add(name); return name.equals(((Noisy) other).name); }
    }

    record Empty() {}
    record Every(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text, int[] none) {}
    record Three(Noisy first, Noisy second, Noisy third) {}

    interface Greeter { default String greet() { return "hello"; } }
    interface Eager { Object MADE = note(); default void unused() {} void run(); }
    interface Saved extends Supplier<String>, Serializable {}
    static class Base implements Greeter { protected String name() { return "base"; } }

    static Object note() { System.out.println("Eager is initialised"); return null; }

    static void describe(Object lambda) {
        Class<?> type = lambda.getClass();
        System.out.println(type.getName().replaceAll("\\$\\d+/", "\\$N/").replaceAll("0x\\p{XDigit}+", "ID") + " " + type.isHidden()
                + " " + type.getModifiers() + " " + type.getNestHost() + " " + Arrays.toString(type.getInterfaces())
                + " " + (type.getProtectionDomain() == JavacCallSites.class.getProtectionDomain()));
        TreeSet<String> members = new TreeSet<>();
        for (Field field : type.getDeclaredFields()) members.add(field.getModifiers() + field.getName() + field.getType());
        for (Method method : type.getDeclaredMethods()) members.add(method.getModifiers() + method.getName());
        for (Constructor<?> each : type.getDeclaredConstructors()) members.add(each.getModifiers() + Arrays.toString(each.getParameterTypes()));
        System.out.println(members);
    }

    static void attempt(Runnable action) {
        try {
            action.run();
        } catch (RuntimeException e) {
            System.out.println(e + " " + e.getStackTrace()[0].getMethodName());
        }
    }

    @SuppressWarnings("unchecked")
    static <T> T copy(T lambda) throws Exception {
        Method replace = lambda.getClass().getDeclaredMethod("writeReplace");
        if (replace.trySetAccessible()) System.out.println(replace.invoke(lambda));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) { out.writeObject(lambda); }
        System.out.println(Arrays.hashCode(bytes.toByteArray()));
        return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    static Runnable constant() { return () -> {}; }

    @SuppressWarnings({"unchecked", "rawtypes"})
    void lambdas(long wide, double real) throws Exception {
        LongSupplier capturing = () -> wide + (long) real + hashCode() * 0;
        describe(capturing);
        describe(constant());
        System.out.println(capturing.getAsLong() + " " + (constant() == constant()));
        Eager eager = () -> {};
        System.out.println("after the lambda " + (eager != null));

        ToIntFunction<String> generic = Map.of("a", 1)::get;
        Function<Integer, Object> unboxing = Integer::toHexString;
        IntFunction<Object> boxing = Objects::toString;
        ToLongFunction<String> widening = String::length;
        Function<String, StringBuilder> made = StringBuilder::new;
        Consumer<List<Object>> discarding = List::size;
        discarding.accept(List.of());
        System.out.println(List.of(generic.applyAsInt("a"), unboxing.apply(255), boxing.apply(7), widening.applyAsLong("four"), made.apply("new")));
        attempt(() -> generic.applyAsInt("b"));
        attempt(() -> ((Function) unboxing).apply("text"));
        attempt(() -> discarding.accept(null));

        Base base = new Base();
        Saved saved = () -> "saved " + wide + real;
        describe(saved);
        describe((Runnable & Serializable) () -> {});
        System.out.println(copy(saved).get());
        System.out.println(copy((Function<Base, String> & Serializable) Base::greet).apply(base));
        System.out.println(copy((Function<Base, String> & Serializable) Base::name).apply(base));
        System.out.println(copy((Function<String, Integer> & Serializable) String::length).apply("three"));
        System.out.println(copy((Supplier<List<Object>> & Serializable) ArrayList::new).get());
        System.out.println(copy(Comparator.<String, Integer>comparing((Function<String, Integer> & Serializable) Integer::valueOf)).compare("10", "9"));
    }

    static void concatenations(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text, Object none) {
        System.out.println("" + z + b + c + s + i + j + f + d + text + none);
        System.out.println(Arrays.toString((c + "\u20ac").chars().toArray()) + Arrays.toString(("\0\u00e9" + i + "\1\2").chars().toArray()));
        System.out.println(List.of("" + z, "" + b, "" + c, "" + j, "" + f, "" + none, text + none, "<" + text, text + ">", "<" + text + ">", d + ">"));
        System.out.println((text + "" == text) + " " + (text + text.substring(0, 0) == text));
        System.out.println(new Noisy("a") + "," + new Noisy("none") + i + new Noisy("b") + calls);
    }

    static Three three(String first, String third) { return new Three(new Noisy(first), new Noisy("none"), new Noisy(third)); }

    static void records() {
        Every every = new Every(true, (byte) -1, 'c', (short) -2, 3, -4L << 40, Float.NaN, -0.0, "%s", null);
        System.out.println(every + " " + every.hashCode() + " " + new Empty() + " " + new Empty().hashCode());
        System.out.println(List.of(every.equals(every), every.equals(null), every.equals(""), new Empty().equals(new Empty()),
                every.equals(new Every(true, (byte) -1, 'c', (short) -2, 3, -4L << 40, Float.NaN, -0.0, "%s", null)),
                every.equals(new Every(true, (byte) -1, 'c', (short) -2, 3, -4L << 40, Float.NaN, 0.0, "%s", null)),
                every.equals(new Every(true, (byte) -1, 'c', (short) -2, 3, 0, Float.NaN, -0.0, "%s", null)),
                every.equals(new Every(false, (byte) -1, 'c', (short) -2, 3, -4L << 40, Float.NaN, -0.0, "%s", null))));
        calls.clear();
        System.out.println(three("a", "bc").toString() + three("a", "bc").hashCode() + three("a", "b").equals(three("x", "b")));
        System.out.println(calls);
    }

    public static void main(String[] args) throws Exception {
        new JavacCallSites().lambdas(1L << 40, 2.5);
        concatenations(true, (byte) -1, '\u0101', (short) -2, Integer.MIN_VALUE, Long.MIN_VALUE, 1e10f, -0.0, "text", null);
        concatenations(false, (byte) 1, 'c', (short) 2, 0, 1, Float.NaN, 0.1, "", "object");
        records();
    }
}
