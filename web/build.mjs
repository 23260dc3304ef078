// Bundles the panel into FOLDER, whose node_modules holds its packages, and lists what it read for ninja.
//
//   node build.mjs FOLDER
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const folder = resolve(process.argv[2]);
const source = fileURLToPath(new URL("src", import.meta.url));
const esbuild = createRequire(join(folder, "package.json"))("esbuild");

const { metafile } = await esbuild.build({
  entryPoints: { app: join(source, "main.tsx") },
  outdir: folder,
  nodePaths: [join(folder, "node_modules")],
  bundle: true,
  minify: true,
  metafile: true,
  charset: "utf8",
  target: ["es2022", "chrome111", "firefox121", "safari16.4"],
  loader: { ".woff2": "file" },
  assetNames: "inter",
  logLevel: "warning",
});

const inputs = Object.keys(metafile.inputs).filter((path) => !path.includes("node_modules"));
const escaped = inputs.map((path) => resolve(path).replaceAll(" ", "\\ "));
writeFileSync(join(folder, "app.d"), `${join(process.argv[2], "app.js")}: ${escaped.join(" ")}\n`);

// The packages' licences travel with their code.
const packages = Object.keys(metafile.inputs).map(
  (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0],
);
const licences = [...new Set(packages.filter(Boolean))].sort().map((path) => {
  const file = readdirSync(path).find((name) => /^licen[cs]e/i.test(name));
  return `${path.split("node_modules/").at(-1)}\n\n${readFileSync(join(path, file), "utf8")}`;
});
writeFileSync(join(folder, "licences.txt"), licences.join("\n\n----------\n\n"));
