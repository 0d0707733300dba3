import java.lang.reflect.*;
import java.util.*;

/** Calls the methods of JDK 25 for "lattices", or the one for the "curve", as often as the second argument says. */
public class FieldCalls {
    static Object operand(Class<?> type) {
        return type.isArray() ? Array.newInstance(type.getComponentType(), type == long[].class ? 5 : 256) : 1;
    }

    static void repeat(int rounds, Class<?> holder, Object receiver, String... names) throws Exception {
        for (String name : names) {
            Method method = OddArguments.method(holder, name);
            Object[] arguments = Arrays.stream(method.getParameterTypes()).map(FieldCalls::operand).toArray();
            for (int round = 0; round < rounds; round++) method.invoke(receiver, arguments);
        }
    }

    public static void main(String[] args) throws Exception {
        int rounds = Integer.parseInt(args[1]);
        if (args[0].equals("curve")) {
            Object field = OddArguments.make("sun.security.util.math.intpoly.MontgomeryIntegerPolynomialP256");
            repeat(rounds, field.getClass(), field, "mult");
            return;
        }
        repeat(rounds, Class.forName("com.sun.crypto.provider.ML_KEM"), null, "implKyberNtt", "implKyberInverseNtt",
            "implKyberNttMult");
        repeat(rounds, Class.forName("sun.security.provider.ML_DSA"), null, "implDilithiumAlmostNtt",
            "implDilithiumAlmostInverseNtt", "implDilithiumNttMult", "implDilithiumMontMulByConstant");
    }
}
