// Preloaded into a measured process: hands its peak memory, in kilobytes, to the benchmark on descriptor 3.
process.on('exit', () => process.getBuiltinModule('node:fs').writeSync(3, String(process.resourceUsage().maxRSS)));
