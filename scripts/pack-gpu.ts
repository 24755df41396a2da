// Packs the built product, the GPU checks and the benchmark with Node, Dawn and the Vulkan loader, for a Linux x64
// machine that has only a GPU driver. Usage: npm run pack:gpu -- [ARCHIVE]
import { execFileSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { bundle, COMMONJS } from "./bundle.ts";

const NAME = "tildefit-gpu";
const MOST_BYTES = 55e6;
const LOADER = "libvulkan.so.1";
/** With their Debian packages. NVIDIA's Vulkan driver loads the others even without a display. */
const LIBRARIES = {
  [LOADER]: "libvulkan1",
  "libEGL.so.1": "libegl1",
  "libGLdispatch.so.0": "libglvnd0",
  "libX11.so.6": "libx11-6",
  "libXext.so.6": "libxext6",
  "libxcb.so.1": "libxcb1",
  "libXau.so.6": "libxau6",
  "libXdmcp.so.6": "libxdmcp6",
  "libbsd.so.0": "libbsd0",
  "libmd.so.0": "libmd0",
};
const FILES = [
  "package.json",
  "LICENSE",
  "docs/gpu.md",
  "bench/peak-memory.cjs",
  "dist/THIRD-PARTY-NOTICES.txt",
  ...["package.json", "index.js", "LICENSE.md", "dist/linux-x64"].map((file) => `node_modules/webgpu/${file}`),
];

function stop(message: string): never {
  console.error(message);
  process.exit(1);
}

const root = fileURLToPath(new URL("..", import.meta.url));
const archive = resolve(process.env.INIT_CWD ?? ".", process.argv[2] ?? join(root, "out", `${NAME}.tar.gz`));
process.chdir(root);
if (process.platform !== "linux" || process.arch !== "x64")
  stop("The archive takes this machine's Node: pack it on Linux x64.");
if (Reflect.get(process.config.variables, "node_shared"))
  stop("This Node is not one file. Use a build from nodejs.org.");
const known = execFileSync("/sbin/ldconfig", ["-p"], { encoding: "utf8" }).split("\n");
const pathOf = (library: string): string | undefined =>
  known.find((line) => line.trim().startsWith(`${library} (libc6,x86-64`))?.split("=> ")[1];
if (!pathOf(LOADER)) stop("The Vulkan loader is missing. Install libvulkan1.");

const staging = mkdtempSync(join(tmpdir(), `${NAME}-`));
const copy = (from: string, to = from): void =>
  cpSync(realpathSync(from), join(staging, NAME, to), { recursive: true });
const copyIfThere = (from: string, to: string): unknown => existsSync(from) && copy(from, to);
try {
  for (const file of FILES) copy(file);
  for (const file of readdirSync("dist")) if (/\.cjs(\.cache)?$/.test(file)) copy(`dist/${file}`);
  copy("bench/gpu/run.sh", "run");
  copy(process.execPath, "bin/node");
  for (const licence of ["LICENSE", "share/doc/node/LICENSE", "share/doc/nodejs/copyright"]) {
    copyIfThere(join(dirname(process.execPath), "..", licence), "licences/node");
  }
  for (const [library, debian] of Object.entries(LIBRARIES)) {
    const path = pathOf(library);
    if (path) copy(path, `lib/${library}/${library}`);
    else console.error(`Leaving out ${library} (${debian}), which a bare machine with an NVIDIA GPU may need.`);
    copyIfThere(`/usr/share/doc/${debian}/copyright`, `licences/${debian}`);
  }
  writeFileSync(join(staging, NAME, "dist/gpu-bench.cjs"), (await bundle("bench/gpu/main.ts", COMMONJS)).code);
  mkdirSync(dirname(archive), { recursive: true });
  // Not xz, which a bare machine may lack.
  execFileSync("tar", ["--create", "--gzip", "--file", archive, "--directory", staging, NAME]);
} finally {
  rmSync(staging, { recursive: true });
}

const { size } = statSync(archive);
console.log(`Wrote ${archive}, ${(size / 1e6).toFixed(1)} MB. Unpack it with tar xzf, and start ${NAME}/run.`);
if (size > MOST_BYTES) stop(`That is over the limit of ${MOST_BYTES / 1e6} MB.`);
