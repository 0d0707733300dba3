// Repeat N CLASS [ARGUMENT...]: calls the main method of a class N times, so that a compiler has time to pay off.
public class Repeat {
    public static void main(String[] arguments) throws Exception {
        var main = Class.forName(arguments[1]).getMethod("main", String[].class);
        var rest = java.util.Arrays.copyOfRange(arguments, 2, arguments.length);
        for (int i = Integer.parseInt(arguments[0]); i > 0; i--) main.invoke(null, (Object) rest);
    }
}
