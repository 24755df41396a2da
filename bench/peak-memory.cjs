// Loaded into a timed process, to give its peak resident memory in KiB on descriptor 3.
process.on("exit", () => require("node:fs").writeSync(3, String(process.resourceUsage().maxRSS)));
