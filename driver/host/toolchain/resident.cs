// Makes Dafny a resident (resident.go). .NET runs this startup hook in place of Dafny's Main. It calls
// Dafny's command line once for each request, in the way in which Dafny's own tests do.

using System;
using System.Collections;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text.Json.Nodes;
using System.Threading.Tasks;

static class StartupHook {
  public static void Initialize() {
    var main = Assembly.Load("DafnyDriver").GetType("Microsoft.Dafny.DafnyBackwardsCompatibleCli")
      .GetMethod("MainWithWriters");
    // .NET has no public list of a process's children. Without this one xcheck starts Dafny for each command.
    var children = (IDictionary)typeof(Process).Assembly.GetType("System.Diagnostics.ProcessWaitState")
      .GetField("s_childProcessWaitStates", BindingFlags.NonPublic | BindingFlags.Static).GetValue(null);
    var requests = new StreamReader(Console.OpenStandardInput());
    var answers = new StreamWriter(Console.OpenStandardOutput()) { AutoFlush = true };
    while (requests.ReadLine() is string line) {
      answers.WriteLine(Run(main, JsonNode.Parse(line)).ToJsonString());
      EndSolvers(children);
    }
    Environment.Exit(0);
  }

  static JsonObject Run(MethodInfo main, JsonNode request) {
    var args = request["args"].AsArray().Select(arg => (string)arg).ToArray();
    StringWriter stdout = new(), stderr = new();
    Directory.SetCurrentDirectory((string)request["dir"]);
    Console.SetOut(stdout);
    Console.SetError(stderr);
    var status = (Task<int>)main.Invoke(null, new object[] { Console.Out, Console.Error, TextReader.Null, args });
    return new JsonObject {
      ["status"] = status.Result, ["stdout"] = stdout.ToString(), ["stderr"] = stderr.ToString(),
    };
  }

  // Dafny leaves its solvers running until it exits.
  static void EndSolvers(IDictionary children) {
    int[] ids;
    lock (children) {
      ids = children.Keys.Cast<int>().ToArray();
    }
    foreach (var id in ids) {
      try {
        using var solver = Process.GetProcessById(id);
        solver.Kill();
      } catch (ArgumentException) { // it has just ended
      }
    }
  }
}
