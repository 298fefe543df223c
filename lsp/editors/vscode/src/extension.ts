// Starts "ripple lsp", and offers "ripple mcp" to the editor's agents.

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { literal, showPlaces, Subject } from "./places";

const languages = ["go", "python", "typescript", "typescriptreact", "javascript", "javascriptreact", "rust", "c", "cpp", "java"];

// Not a workspace folder, where Windows would look for the program first.
const cwd = homedir();

let client: LanguageClient | undefined;
let turn = Promise.resolve(); // starts and stops take turns

export function activate(context: vscode.ExtensionContext): Promise<void> {
  const serversChanged = new vscode.EventEmitter<void>();
  context.subscriptions.push(
    serversChanged,
    vscode.commands.registerCommand("ripple.restart", restart),
    vscode.lm.registerMcpServerDefinitionProvider("ripple", {
      onDidChangeMcpServerDefinitions: serversChanged.event,
      provideMcpServerDefinitions: mcpServers,
    }),
    vscode.workspace.onDidChangeWorkspaceFolders(() => serversChanged.fire()),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("ripple.path")) {
        serversChanged.fire();
        void restart();
      }
    }),
  );
  return restart();
}

export function deactivate(): Promise<void> {
  return turn.then(stop, stop);
}

function program(): string {
  return vscode.workspace.getConfiguration("ripple").get<string>("path") || "ripple";
}

/** Returns one server, for the first workspace folder, which may also read the others. */
function mcpServers(): vscode.McpServerDefinition[] {
  const folders = (vscode.workspace.workspaceFolders ?? []).filter((folder) => folder.uri.scheme === "file");
  if (folders.length === 0) {
    return [];
  }
  const flags = folders.flatMap((folder, i) => [i === 0 ? "--repo" : "--allow", folder.uri.fsPath]);
  const server = new vscode.McpStdioServerDefinition("ripple", program(), ["mcp", ...flags]);
  server.cwd = vscode.Uri.file(cwd);
  return [server];
}

function restart(): Promise<void> {
  return (turn = turn.then(stop, stop).then(start));
}

async function stop(): Promise<void> {
  const old = client;
  client = undefined;
  if (old?.isRunning()) {
    await old.dispose();
  }
}

async function start(): Promise<void> {
  const command = program();
  const failure = await new Promise<Error | null>((resolve) => execFile(command, ["version"], { cwd }, resolve));
  if (failure) {
    void explainMissing(command);
    return;
  }
  const started: LanguageClient = new LanguageClient(
    "ripple",
    { command, args: ["lsp"], options: { cwd } },
    {
      documentSelector: languages.map((language) => ({ language, scheme: "file" })),
      middleware: {
        async provideCodeLenses(document, token, next) {
          const lenses = await next(document, token);
          lenses?.forEach((lens) => lens.command?.arguments?.push(lens.range.start));
          return lenses;
        },
        executeCommand(name, args, next) {
          return name === "ripple.showPlaces" ? showPlaces(started, args[0] as Subject, args[1]) : next(name, args);
        },
      },
    },
  );
  client = started;
  await started.start();
}

async function explainMissing(command: string): Promise<void> {
  const [settings, retry] = ["Set the Path", "Try Again"];
  const choice = await vscode.window.showErrorMessage(
    literal(`Cannot run "${command}". To install ripple, run "go install ./cmd/ripple" in its source folder. `) +
      `Then put it on the PATH, or set ripple.path.`,
    settings,
    retry,
  );
  if (choice === settings) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "ripple.path");
  } else if (choice === retry) {
    await restart();
  }
}
