// Repeat N CLASS[#METHOD] [ARGUMENT...]: calls a class's main method, or another that takes a String[], N times, so that
// a compiler has time to pay off. -Dpeak=FILE gets the milliseconds that a call took in the last quarter.
public class Repeat {
    public static void main(String[] arguments) throws Exception {
        int calls = Integer.parseInt(arguments[0]);
        String[] names = (arguments[1] + "#main").split("#");
        var method = Class.forName(names[0]).getMethod(names[1], String[].class);
        int timedCalls = (calls + 3) / 4;
        long start = 0;
        for (int left = calls; left > 0; left--) {
            if (left == timedCalls) start = System.nanoTime();
            method.invoke(null, (Object) java.util.Arrays.copyOfRange(arguments, 2, arguments.length));
        }
        double milliseconds = (System.nanoTime() - start) / 1e6 / timedCalls;
        String file = System.getProperty("peak");
        if (file != null) java.nio.file.Files.writeString(java.nio.file.Path.of(file), milliseconds + "\n");
    }
}
