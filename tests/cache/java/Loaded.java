import java.lang.management.ManagementFactory;

public class Loaded {
    public static void main(String[] args) {
        System.out.println(ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount());
    }
}
