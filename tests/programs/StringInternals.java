// flags: -Xint --add-opens=java.base/java.lang=ALL-UNNAMED
// Calls the inner methods of strings, for which this VM has its own code, with seeded arguments that are often bad.
// The result or the exception must be the library's, and so must all that is written before it.
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Random;
import java.util.Set;

public class StringInternals {
    static final Set<String> NAMES = Set.of("compareTo", "compareToUTF16Values", "compareValues", "contentEquals", "indexOf",
        "indexOfChar", "indexOfUnsafe", "indexOfLatin1Unsafe", "lastIndexOf", "lastIndexOfLatin1", "inflate", "compress",
        "getChars", "putChars", "toBytes", "hasNegatives", "countPositives", "countNonZeroAsciiLatin1", "implEncodeAsciiArray",
        "implEncodeISOArray", "decodeASCII", "decodeUTF8_UTF16", "encodeUTF8_UTF16", "startsWith", "regionMatches");
    static final Random random = new Random(5);

    static char unit() { return random.nextInt(12) != 0 ? (char) random.nextInt(2) : "\u00c4\u0080\u0100\ud800".charAt(random.nextInt(4)); }

    static Object argumentOf(Class<?> type) {
        if (type == int.class) return random.nextInt(9) != 0 ? random.nextInt(12) : random.nextInt(40) - 9;
        if (type == boolean.class) return random.nextBoolean();
        if (random.nextInt(40) == 0) return null;
        char[] chars = new char[random.nextInt(40)];
        byte[] bytes = new byte[chars.length];
        for (int i = 0; i < chars.length; i++) bytes[i] = (byte) (chars[i] = unit());
        return type == char[].class ? chars : type == byte[].class ? bytes : new String(chars, 0, chars.length / 3);
    }

    static long digestOfCall(Method method) throws Exception {
        Class<?>[] types = method.getParameterTypes();
        Object[] arguments = new Object[types.length];
        for (int i = 0; i < types.length; i++) arguments[i] = argumentOf(types[i]);
        Object receiver = Modifier.isStatic(method.getModifiers()) ? null : String.valueOf(argumentOf(String.class));
        Object outcome;
        try {
            outcome = method.invoke(receiver, arguments);
        } catch (InvocationTargetException e) {
            outcome = e.getCause().getClass().getName();
        }
        return Arrays.deepHashCode(new Object[] {outcome, arguments});
    }

    public static void main(String[] args) throws Exception {
        Set<Class<?>> types = Set.of(int.class, boolean.class, byte[].class, char[].class, String.class);
        for (String holder : new String[] {"String", "StringLatin1", "StringUTF16", "StringCoding"}) {
            Method[] methods = Class.forName("java.lang.".concat(holder)).getDeclaredMethods();
            Arrays.sort(methods, Comparator.comparing(Method::toString));
            for (Method method : methods) {
                if (!NAMES.contains(method.getName()) || !types.containsAll(Arrays.asList(method.getParameterTypes()))) continue;
                method.setAccessible(true);
                long digest = 0;
                for (int round = 0; round < 150; round++) digest = digest * 1000003 + digestOfCall(method);
                System.out.println(method + " " + digest);
            }
        }
    }
}
