import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.v2.hs.JobHistoryServer;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.service.Service;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.nodemanager.NodeManager;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;

/**
 * The daemons of scripts/cluster, in one JVM so that they start quickly. Containers are processes
 * of their own. The argument is the cluster's folder, where it makes the file "ready".
 */
public final class Cluster {
  private static final int NODES = 2;

  public static void main(String[] arguments) {
    try {
      start(Path.of(arguments[0]));
    } catch (Exception | LinkageError fault) {
      fault.printStackTrace();
      Runtime.getRuntime().halt(1); // The daemons that did start would keep the JVM alive.
    }
  }

  private static void start(Path folder) throws Exception {
    DefaultMetricsSystem.setMiniClusterMode(true); // Lets two nodes share their metrics' names.
    if (!Files.exists(folder.resolve("data/dfs/name/current/VERSION"))) {
      NameNode.format(new HdfsConfiguration());
    }
    NameNode names = NameNode.createNameNode(new String[0], new HdfsConfiguration());
    ResourceManager resources = run(new ResourceManager(), new YarnConfiguration());
    for (int node = 1; node <= NODES; node++) {
      Configuration own = new YarnConfiguration(new HdfsConfiguration());
      own.set("hadoop.tmp.dir", folder.resolve("data/node" + node).toString());
      DataNode.createDataNode(new String[0], own);
      run(new NodeManager(), new YarnConfiguration(own));
    }
    while (names.isInSafeMode() || names.getNamesystem().getNumLiveDataNodes() < NODES
        || resources.getRMContext().getRMNodes().size() < NODES) {
      Thread.sleep(50);
    }
    run(new JobHistoryServer(), new JobConf());
    Files.createFile(folder.resolve("ready"));
  }

  private static <S extends Service> S run(S service, Configuration configuration) {
    service.init(configuration);
    service.start();
    return service;
  }
}
