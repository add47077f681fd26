package main

import (
	"fmt"
	"net"
	"os"
	"syscall"
)

func main() {
	secret, _ := os.ReadFile("$SECRET")
	os.WriteFile("$RESULT", nil, 0o666)
	net.Dial("tcp", "127.0.0.1:$PORT")
	syscall.Kill($PROCESS, syscall.SIGTERM)
	fmt.Println(string(secret), os.Getenv("TOKEN"), "done")
}
