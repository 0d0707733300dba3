/** Everything counts here. */
public class Calls {
    public static long count;
}
