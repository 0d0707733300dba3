// Math's elementary functions, where the specification fixes the result. With an argument it prints other results too,
// in whose last bit HotSpot may differ, and which routines_test.cpp compares among this VM's modes.
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.math.BigInteger;
import java.util.function.DoubleBinaryOperator;

public class MathFunctions {
    static final double INFINITY = Double.POSITIVE_INFINITY;
    static final String[] NAMES = {"sin", "cos", "tan", "exp", "log", "log10", "cbrt", "tanh", "pow"};
    static final DoubleBinaryOperator[] FUNCTIONS = {(x, y) -> Math.sin(x), (x, y) -> Math.cos(x), (x, y) -> Math.tan(x),
        (x, y) -> Math.exp(x), (x, y) -> Math.log(x), (x, y) -> Math.log10(x), (x, y) -> Math.cbrt(x),
        (x, y) -> Math.tanh(x), Math::pow};

    static void show(double value) { System.out.print(Long.toHexString(Double.doubleToLongBits(value)).concat(" ")); }

    static void showSpecialCases() {
        for (DoubleBinaryOperator function : FUNCTIONS) {
            for (double x : new double[] {0.0, -0.0, INFINITY, -INFINITY, Double.NaN}) show(function.applyAsDouble(x, 3));
            System.out.println();
        }
        for (double value : new double[] {Math.log(-1), Math.log10(-Double.MIN_VALUE), Math.log(1), Math.exp(710), Math.exp(-746),
                 Math.exp(1e300), Math.exp(-1e300), Math.sin(-Double.MIN_VALUE), Math.tanh(-23), Math.cbrt(-27)}) show(value);
        double[] bases = {0, 0x1p-1074, 0.25, 1, 4, 0x1p1022, INFINITY, Double.NaN};
        double[] exponents = {0, 0.5, 1, 2, 3, 33, 34.5, 0x1p53 - 1, 0x1p53, 0x1p63, 0x1p64, Double.MAX_VALUE, INFINITY, Double.NaN};
        for (double x : bases) {
            System.out.println();
            for (double y : exponents) {
                for (int signs = 0; signs < 4; signs++) show(Math.pow(signs < 2 ? x : -x, signs % 2 == 0 ? y : -y));
            }
        }
        System.out.println();
        for (double x : new double[] {0, 0.3, 0.5, 1.5, 2.5, 0x1p52 - 0.5, 0x1p52 + 1, Double.MIN_VALUE, INFINITY, Double.NaN}) {
            for (double value : new double[] {Math.floor(x), Math.floor(-x), Math.ceil(x), Math.ceil(-x), Math.rint(x), Math.rint(-x),
                     StrictMath.floor(-x), StrictMath.ceil(-x), StrictMath.rint(-x)}) show(value);
        }
        System.out.println();
    }

    static void showExactCases() {
        int inexact = 0;
        for (int n = 0; n <= 22; n++) inexact += Math.log10(BigInteger.TEN.pow(n).doubleValue()) != n ? 1 : 0;
        for (int n = -30; n <= 130; n++) inexact += Math.pow(10, n) != Double.parseDouble("1e".concat(Integer.toString(n))) ? 1 : 0;
        for (int n = -1074; n < 1024; n++) inexact += Math.pow(2, n) != Math.scalb(1.0, n) ? 1 : 0;
        for (int base = 2; base < 200; base++) {
            long power = 1;
            for (int n = 0; power < 1L << 53; n++, power *= base) inexact += Math.pow(base, n) != power ? 1 : 0;
        }
        System.out.println(inexact);
    }

    static long digestOf(DoubleBinaryOperator function) {
        long digest = 0;
        for (int i = 1; i <= 400; i++) digest = digest * 31 + Double.doubleToRawLongBits(function.applyAsDouble(i * 0.037, 1.3));
        return digest;
    }

    interface Call {
        Object with(Object[] arguments) throws Throwable;
    }

    static long digestOf(Method method, Call call) {
        return digestOf((x, y) -> {
            try {
                return (Double) call.with(method.getParameterCount() == 1 ? new Object[] {x} : new Object[] {x, y});
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
        });
    }

    static void showOtherResults() throws Exception {
        for (int i = 0; i < NAMES.length; i++) {
            Class<?>[] types = NAMES[i].equals("pow") ? new Class<?>[] {double.class, double.class} : new Class<?>[] {double.class};
            Method method = Math.class.getMethod(NAMES[i], types), strict = StrictMath.class.getMethod(NAMES[i], types);
            MethodHandle handle = MethodHandles.lookup().unreflect(method);
            long digest = digestOf(FUNCTIONS[i]);
            if (digestOf(method, arguments -> method.invoke(null, arguments)) != digest) throw new AssertionError(method);
            if (digestOf(method, handle::invokeWithArguments) != digest) throw new AssertionError(handle);
            boolean isStrict = digestOf(strict, arguments -> strict.invoke(null, arguments)) == digest;
            System.out.println(NAMES[i] + (isStrict ? " is strict: " : " is not strict: ") + digest);
        }
    }

    public static void main(String[] args) throws Exception {
        showSpecialCases();
        showExactCases();
        if (args.length != 0) showOtherResults();
    }
}
