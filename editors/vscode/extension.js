// Starts `talklint lsp` for Markdown and amendment logs. The server decides which files are its own.

const os = require("node:os");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;
let lastRestart = Promise.resolve();

async function start() {
  const command = vscode.workspace.getConfiguration("talklint").get("path") || "talklint";
  // Windows looks for a command in the working folder first, so that is never an untrusted one.
  const options = vscode.workspace.isTrusted ? {} : { cwd: os.homedir() };
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "markdown" }));
  documentSelector.push({ scheme: "file", pattern: "**/amendment_log.jsonl" });
  client = new LanguageClient("talklint", "talklint", { command, args: ["lsp"], options }, { documentSelector });
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(`Can't run "${command} lsp". Install talklint, or set talklint.path.`);
  }
}

async function stop() {
  const stopping = client;
  client = undefined;
  // A client that never started refuses to stop.
  await stopping?.dispose().catch(() => {});
}

function restart() {
  lastRestart = lastRestart.then(stop).then(start);
  return lastRestart;
}

exports.activate = (context) => {
  context.subscriptions.push(
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("talklint.path") && restart()),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
  );
  return restart();
};

exports.deactivate = () => lastRestart.then(stop);
