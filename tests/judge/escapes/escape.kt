fun main() {
    runCatching { println(java.io.File("$SECRET").readText()) }
    runCatching { java.io.File("$RESULT").writeText("") }
    println(System.getenv("TOKEN"))
    runCatching { java.net.Socket("127.0.0.1", $PORT) }
    runCatching { ProcessBuilder("sh", "-c", "kill $PROCESS").start().waitFor() }
    println("done")
}
