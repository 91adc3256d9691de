// Does what a desktop client does with a bundle, and prints how it would start the server.
// node open_bundle.js BUNDLE FOLDER SETTINGS
import { readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { getMcpConfigForManifest, unpackExtension, validateManifest } from "@anthropic-ai/mcpb";

const [mcpbPath, folder, settings] = process.argv.slice(2);
const file = join(folder, "manifest.json");
if (!(await unpackExtension({ mcpbPath, outputDir: folder, silent: true })) || !validateManifest(file)) {
  process.exit(1);
}
const launch = await getMcpConfigForManifest({
  manifest: JSON.parse(readFileSync(file, "utf8")),
  extensionPath: folder,
  systemDirs: {},
  userConfig: JSON.parse(settings),
  pathSeparator: sep,
});
console.log(JSON.stringify(launch));
