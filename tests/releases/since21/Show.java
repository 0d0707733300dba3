import java.util.concurrent.Callable;

class Show {
    static void show(String what, Callable<?> query) {
        try {
            System.out.println(what + ": " + query.call());
        } catch (Throwable e) {
            System.out.println(what + " throws " + e);
        }
    }
}
