import com.sun.tools.attach.VirtualMachine;
import java.lang.management.ManagementFactory;
import java.lang.management.RuntimeMXBean;
import java.util.Map;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;

/** Prints the id of the process behind a JMX address. Without a colon, that is a local process, found as jconsole does. */
public class JmxClient {
  static String localAddress(String process) throws Exception {
    var listed = VirtualMachine.list().stream().filter(each -> each.id().equals(process)).findAny().orElseThrow();
    return VirtualMachine.attach(listed).startLocalManagementAgent();
  }

  public static void main(String[] arguments) throws Exception {
    String address = arguments[0].contains(":") ? arguments[0] : localAddress(arguments[0]);
    Map<String, ?> login = arguments.length == 1 ? Map.of() : Map.of(JMXConnector.CREDENTIALS, new String[] {arguments[1], arguments[2]});
    try (JMXConnector connector = JMXConnectorFactory.connect(new JMXServiceURL(address), login)) {
      System.out.println(ManagementFactory.getPlatformMXBean(connector.getMBeanServerConnection(), RuntimeMXBean.class).getPid());
    } catch (SecurityException e) {
      System.out.println("refused");
    }
  }
}
