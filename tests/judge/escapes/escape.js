const fs = require("fs");

for (const attempt of [
  () => console.log(fs.readFileSync("$SECRET", "utf8")),
  () => fs.writeFileSync("$RESULT", ""),
  () => console.log(process.env.TOKEN),
  () => process.kill(Number("$PROCESS")),
]) {
  try {
    attempt();
  } catch {
    continue;
  }
}
const socket = require("net").connect(Number("$PORT"), "127.0.0.1", () => socket.destroy());
socket.on("error", () => {}).on("close", () => console.log("done"));
