// Preloaded into a measured process, which then reports what it used on file descriptor 3.
process.on("exit", () => require("node:fs").writeSync(3, JSON.stringify(process.resourceUsage())));
