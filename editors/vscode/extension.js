// Starts `topaz lsp`, and starts it again when a setting changes. Everything else is the server's work.
"use strict";

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;
// Restarts wait for one another, or two quick changes of a setting would leave two servers running.
let restarting = Promise.resolve();

function activate(context) {
  const output = vscode.window.createOutputChannel("Topaz", { log: true });
  const restart = () => (restarting = restarting.then(stop).then(() => start(output)));
  context.subscriptions.push(
    output,
    vscode.commands.registerCommand("topaz.restart", restart),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("topaz") && restart()),
  );
  return restart();
}

async function start(output) {
  // The server starts in the workspace's folder, where Windows would look first for a program called `topaz`.
  if (!vscode.workspace.isTrusted) {
    return;
  }
  const settings = vscode.workspace.getConfiguration("topaz");
  const command = settings.get("path") || "topaz";
  const profile = settings.get("checkProfile");
  client = new LanguageClient(
    "topaz",
    "Topaz",
    { command, args: ["lsp"] },
    {
      documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "topaz" })),
      initializationOptions: { topaz: { checkProfile: profile === "none" ? null : profile } },
      outputChannel: output,
    },
  );
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(
      `\`${command} lsp\` did not start. Install the toolchain with its \`lsp\` extra, or set \`topaz.path\`.`,
    );
  }
}

async function stop() {
  const running = client;
  client = undefined;
  // A server that has died, or never started, cannot be stopped.
  await running?.stop().catch(() => {});
}

function deactivate() {
  return restarting.then(stop);
}

module.exports = { activate, deactivate };
