import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;

/** Runs shop.Till from a folder that is not on the class path. */
public class Plugin {
  public static void main(String[] args) throws Exception {
    URLClassLoader loader = new URLClassLoader(new URL[] {new File(args[0]).toURI().toURL()}, null);
    loader.loadClass("shop.Till").getMethod("main", String[].class).invoke(null, (Object) args);
  }
}
