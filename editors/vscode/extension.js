'use strict';

const { execFile } = require('node:child_process');
const { promisify } = require('node:util');
const vscode = require('vscode');

// Of a command that fails at once, VS Code would say only that the adapter has ended.
async function createDebugAdapterDescriptor({ workspaceFolder }) {
  const command = vscode.workspace.getConfiguration('codelet', workspaceFolder).get('command');
  try {
    await promisify(execFile)(command, ['dap', '--help']);
  } catch (error) {
    throw new Error(
      `Cannot run "${command} dap": ${error.stderr || error.code}. Set codelet.command to the path of vm.`,
    );
  }
  return new vscode.DebugAdapterExecutable(command, ['dap']);
}

// Without a launch.json the configuration is empty, and the open file is the program.
function resolveDebugConfiguration(folder, given) {
  const openFile = { type: 'codelet', request: 'launch', name: 'Debug this file', program: '${file}' };
  return { cwd: folder?.uri.fsPath, ...(given.type ? {} : openFile), ...given };
}

async function showOrigin({ variable }) {
  const { session, frameId } = vscode.debug.activeStackItem;
  await vscode.commands.executeCommand('workbench.panel.repl.view.focus');
  const expression = `origin ${variable.evaluateName}`;
  const { result } = await session.customRequest('evaluate', { expression, frameId, context: 'repl' });
  vscode.debug.activeDebugConsole.appendLine(result);
}

exports.activate = (context) => {
  context.subscriptions.push(
    vscode.debug.registerDebugAdapterDescriptorFactory('codelet', { createDebugAdapterDescriptor }),
    vscode.debug.registerDebugConfigurationProvider('codelet', { resolveDebugConfiguration }),
    vscode.commands.registerCommand('codelet.origin', showOrigin),
  );
};
