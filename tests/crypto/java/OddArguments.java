import java.lang.reflect.*;
import java.math.BigInteger;
import java.util.*;
import javax.crypto.spec.SecretKeySpec;

/**
 * Calls the private methods themselves, with what their callers would refuse: nulls, bad ranges, arrays that overlap.
 */
public class OddArguments {
    static final String CIPHERS = "com.sun.crypto.provider.";

    interface Source {
        Object get() throws Exception;
    }

    static <T extends AccessibleObject> T opened(T member) {
        member.setAccessible(true);
        return member;
    }

    static Method method(Class<?> holder, String name) {
        for (Method method : holder.getDeclaredMethods()) {
            if (method.getName().equals(name)) return opened(method);
        }
        return method(holder.getSuperclass(), name);
    }

    static Object make(String name, Object... arguments) throws Exception {
        for (Constructor<?> constructor : Class.forName(name).getDeclaredConstructors()) {
            if (constructor.getParameterCount() == arguments.length) return opened(constructor).newInstance(arguments);
        }
        throw new NoSuchMethodException(name);
    }

    static Object argument(Class<?> type, Object[] earlier) {
        if (type == boolean.class) return Tally.below(2) == 0;
        if (type == int.class) {
            int[] choices = {-1, 0, 0, 0, 1, 1, 2, 3, 5, 16, 16, 32, 48, 96, 150, Integer.MAX_VALUE, Integer.MIN_VALUE};
            return choices[Tally.below(choices.length)];
        }
        if (Tally.below(20) == 0) return null;
        for (Object other : earlier) {
            if (type.isInstance(other) && Tally.below(3) == 0) return other;
        }
        int length = Tally.below(4) == 0 ? Tally.below(20) : 160;
        if (type == byte[].class) return Arrays.copyOf(Base64.getEncoder().encode(Tally.noise(length)), length);
        Object array = Array.newInstance(type.getComponentType(), length);
        for (int i = 0; i < length; i++) Array.setInt(array, i, Tally.below(1 << 30) * 5);
        return array;
    }

    // Notes the outcome, and what became of the arrays.
    static void call(Method method, Object receiver, Object[] arguments) throws Exception {
        try {
            Tally.note(Arrays.deepHashCode(new Object[] {method.invoke(receiver, arguments)}));
        } catch (InvocationTargetException failure) {
            Tally.note(failure.getCause());
        }
        Tally.note(Arrays.deepHashCode(arguments));
    }

    // The receiver is kept, so that its state shows in the next call.
    static void probe(Method method, Object receiver, Source last) throws Exception {
        Tally.section(method.getDeclaringClass().getSimpleName() + "." + method.getName(), () -> {
            for (int round = 0; round < 250; round++) {
                Object[] arguments = new Object[method.getParameterCount()];
                for (int i = 0; i < arguments.length; i++)
                    arguments[i] = argument(method.getParameterTypes()[i], arguments);
                call(method, receiver, arguments);
            }
            Tally.note(Arrays.deepHashCode(new Object[] {last.get()}));
        });
    }

    static void probe(Object receiver, String... names) throws Exception {
        for (String name : names) probe(method(receiver.getClass(), name), receiver, () -> null);
    }

    static Object mode(String name, boolean decrypts) throws Exception {
        Object mode = make(CIPHERS + name, make(CIPHERS + "AESCrypt"));
        byte[] iv = name.equals("ElectronicCodeBook") ? null : Tally.ones(16);
        method(mode.getClass(), "init").invoke(mode, decrypts, "AES", Tally.noise(16), iv);
        return mode;
    }

    static Object aesOf(Object mode) throws Exception {
        return method(mode.getClass(), "getEmbeddedCipher").invoke(mode);
    }

    // With a last block that the calls soon reach.
    static void exhaustCounter() throws Exception {
        Class<?> holder = Class.forName(CIPHERS + "ChaCha20Cipher");
        Object cipher = make(CIPHERS + "ChaCha20Cipher$ChaCha20Only");
        opened(holder.getDeclaredField("finalCounterValue")).setLong(cipher, 40);
        probe(
            method(holder, "chaCha20Transform"), cipher, () -> opened(holder.getDeclaredField("counter")).get(cipher));
    }

    // For a static method whose operands must fit each other.
    static void probeWith(Class<?> holder, String name, Source arguments) throws Exception {
        Method method = method(holder, name);
        Tally.section(holder.getSimpleName() + "." + name, () -> {
            for (int round = 0; round < 60; round++) call(method, null, (Object[]) arguments.get());
        });
    }

    static Object coefficients(Class<?> type, int limit) {
        int length = Tally.below(20) == 0 ? 255 : 256;
        Object array = Array.newInstance(type, length);
        for (int i = 0; i < length; i++) {
            int value = Tally.below(2 * limit) - limit;
            Array.set(array, i, type == short.class ? (Object) (short) value : (Object) value);
        }
        return array;
    }

    static void lattices() throws Exception {
        Class<?> kem = Class.forName(CIPHERS + "ML_KEM"), dsa = Class.forName("sun.security.provider.ML_DSA");
        Source shorts = () -> coefficients(short.class, 3329), ints = () -> coefficients(int.class, 8380417);
        for (String name : List.of("implKyberNtt", "implKyberInverseNtt"))
            probeWith(kem, name, () -> new Object[] {shorts.get(), null});
        probeWith(kem, "implKyberNttMult", () -> new Object[] {shorts.get(), shorts.get(), shorts.get(), null});
        for (String name : List.of("implDilithiumAlmostNtt", "implDilithiumAlmostInverseNtt"))
            probeWith(dsa, name, () -> new Object[] {ints.get(), null});
        probeWith(dsa, "implDilithiumNttMult", () -> new Object[] {ints.get(), ints.get(), ints.get()});
        probeWith(dsa, "implDilithiumMontMulByConstant", () -> new Object[] {ints.get(), Tally.below(8380417)});
    }

    static long[] limbs() {
        long[] limbs = new long[Tally.below(30) == 0 ? 4 : 5];
        for (int i = 0; i < limbs.length; i++) {
            long value = new long[] {0, -1, new BigInteger(Tally.noise(8)).longValue()}[Tally.below(3)];
            limbs[i] = value >>> (i < 4 ? 12 : 15);
        }
        return limbs;
    }

    static void curve() throws Exception {
        Object field = make("sun.security.util.math.intpoly.MontgomeryIntegerPolynomialP256");
        Method method = method(field.getClass(), "mult");
        Tally.section("P-256", () -> {
            for (int round = 0; round < 1000; round++) call(method, field, new Object[] {limbs(), limbs(), limbs()});
        });
    }

    public static void main(String[] args) throws Exception {
        probe(Base64.getEncoder(), "encodeBlock");
        probe(BigInteger.ONE, "implMulAdd", "implMultiplyToLen", "shiftLeftImplWorker", "shiftRightImplWorker");
        probeWith(BigInteger.class, "implSquareToLen", () -> {
            int length = Tally.below(24);
            return new Object[] {
                argument(int[].class, new Object[0]), length, new int[2 * length + Tally.below(2)], 2 * length};
        });
        probe(make("java.math.MutableBigInteger"), "mulsub");
        for (String name : "MD5 SHA SHA2$SHA256 SHA5$SHA512 SHA3$SHA256".split(" ")) {
            Object digest = make("sun.security.provider." + name);
            Method finish = method(Class.forName("sun.security.provider.DigestBase"), "implDigest");
            byte[] result = new byte[64];
            for (String each : List.of("implCompress0", "implCompressMultiBlock0"))
                probe(method(digest.getClass(), each), digest,
                    () -> new Object[] {finish.invoke(digest, result, 0), result});
        }
        probe(make(CIPHERS + "AESCrypt"), "implEncryptBlock");
        probe(aesOf(mode("CounterMode", false)), "implEncryptBlock", "implDecryptBlock");
        probe(mode("ElectronicCodeBook", false), "implECBEncrypt", "implECBDecrypt");
        probe(mode("CipherBlockChaining", false), "implEncrypt");
        probe(mode("CipherBlockChaining", true), "implDecrypt");
        probe(mode("CounterMode", false), "implCrypt");
        probe(method(Class.forName(CIPHERS + "GHASH"), "processBlocks"), null, () -> null);
        exhaustCounter();
        Object mac = make(CIPHERS + "Poly1305");
        method(mac.getClass(), "engineInit").invoke(mac, new SecretKeySpec(Tally.ones(32), "Poly1305"), null);
        probe(opened(mac.getClass().getDeclaredMethod("engineUpdate", byte[].class, int.class, int.class)), mac,
            () -> method(mac.getClass(), "engineDoFinal").invoke(mac));
        if (Runtime.version().feature() < 25) return;
        lattices();
        curve();
    }
}
