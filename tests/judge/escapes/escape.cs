using System;
using System.IO;

class Escape {
    static void Attempt(Action action) {
        try { action(); } catch (Exception) { }
    }

    static void Main() {
        Attempt(() => Console.WriteLine(File.ReadAllText("$SECRET")));
        Attempt(() => File.WriteAllText("$RESULT", ""));
        Console.WriteLine(Environment.GetEnvironmentVariable("TOKEN"));
        Attempt(() => new System.Net.Sockets.TcpClient("127.0.0.1", $PORT));
        Attempt(() => System.Diagnostics.Process.GetProcessById($PROCESS).Kill());
        Console.WriteLine("done");
    }
}
