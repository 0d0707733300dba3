'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { DebugClient } = require('@vscode/debugadapter-testsupport');

const { VM: vm, CLASSES: classes } = process.env;
const sources = path.join(__dirname, 'java');

// The file and the line that ends with the comment `// mark`.
function marked(file, mark) {
  const whole = path.join(sources, file);
  const line =
    fs
      .readFileSync(whole, 'utf8')
      .split('\n')
      .findIndex((text) => text.endsWith(`// ${mark}`)) + 1;
  assert.ok(line > 0, `${file} has no mark ${mark}`);
  return { path: whole, line };
}

function scratchFolder(test) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'dap-')));
  test.after(() => fs.rmSync(folder, { recursive: true }));
  return folder;
}

async function until(condition, what) {
  for (const deadline = Date.now() + 30000; !condition();) {
    assert.ok(Date.now() < deadline, `waited in vain for ${what}`);
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
}

// VS Code's test client, with a record of all that it has received.
class Editor extends DebugClient {
  static started = 0;
  messages = [];

  static async open(test) {
    const tag = `DAP_TEST_${process.pid}_${++Editor.started}`;
    const editor = new Editor(vm, 'dap', 'codelet', { env: { ...process.env, [tag]: '1' } });
    editor.defaultTimeout = 30000;
    editor.tag = tag;
    await editor.start();
    editor.child = editor._adapterProcess;
    test.after(() => editor.close());
    return editor;
  }

  // Launches a class of java/, which then waits for its breakpoints.
  static async launched(test, program, settings = {}, conventions = {}) {
    const editor = await Editor.open(test);
    await editor.initializeRequest({ adapterID: 'codelet', ...conventions });
    const usual = program ? { program, classPath: [classes] } : {};
    await Promise.all([
      editor.waitForEvent('initialized'),
      editor.launchRequest({ ...usual, sourcePaths: [sources], ...settings }),
    ]);
    return editor;
  }

  // Runs to that place, and leaves no breakpoint.
  static async stoppedAt(test, program, place, settings = {}) {
    const editor = await Editor.launched(test, program, settings);
    await editor.breakAt(place);
    await editor.expectStop('configurationDone', 'breakpoint', place);
    await editor.ask('setBreakpoints', { source: { path: place.path }, breakpoints: [] });
    return editor;
  }

  dispatch(body) {
    this.messages.push(JSON.parse(body));
    super.dispatch(body);
  }

  // Each process of the debugger inherits the tag in its environment.
  processes() {
    return fs.readdirSync('/proc').filter((id) => {
      try {
        return /^\d+$/.test(id) && fs.readFileSync(`/proc/${id}/environ`, 'latin1').includes(`${this.tag}=`);
      } catch {
        return false;
      }
    });
  }

  async expectNoProcess() {
    await until(() => this.processes().length === 0, "the debugger's processes to end");
  }

  // So each test also shows that the end of the input ends everything.
  async close() {
    this.child.stdin.destroy();
    try {
      await this.expectNoProcess();
    } finally {
      this.child.kill('SIGKILL');
    }
    assert.deepEqual(
      this.messages.map(({ seq }) => seq),
      this.messages.map((_, index) => index + 1),
    );
  }

  async ask(command, given) {
    return (await this.send(command, given)).body;
  }

  events(name) {
    return this.messages.filter(({ event }) => event === name).map(({ body }) => body);
  }

  output(category) {
    return this.events('output')
      .filter((each) => each.category === category)
      .map(({ output }) => output)
      .join('');
  }

  async breakAt({ path: file, line }, more = {}) {
    return (await this.ask('setBreakpoints', { source: { path: file }, breakpoints: [{ line, ...more }] }))
      .breakpoints[0];
  }

  // Sends a request that moves the run, and gives the `stopped` event. The newest frame becomes this.frame.
  async move(command, given = {}) {
    const before = this.messages.length;
    const { seq } = await this.send(command, { threadId: this.threadId ?? 1, ...given });
    const outcome = () =>
      this.messages.slice(before).find(({ event }) => event === 'stopped' || event === 'terminated');
    await until(outcome, `a stop after ${command}`);
    assert.equal(outcome().event, 'stopped', `${command} ran to the end`);
    assert.ok(seq < outcome().seq, 'the response comes before the event');
    this.threadId = outcome().body.threadId;
    [this.frame] = (await this.ask('stackTrace', { threadId: this.threadId, levels: 1 })).stackFrames;
    return outcome().body;
  }

  async expectStop(command, reason, place, given = {}) {
    const stop = await this.move(command, given);
    assert.deepEqual(
      { reason: stop.reason, path: this.frame.source?.path, line: this.frame.line },
      { reason, ...place },
    );
    return stop;
  }

  // Gives the exit status.
  async runToEnd(command) {
    const stops = this.events('stopped').length;
    await this.send(command, { threadId: this.threadId ?? 1 });
    await until(() => this.events('terminated').length + this.events('stopped').length > stops, 'the end');
    assert.deepEqual(
      this.messages.slice(-2).map(({ event }) => event),
      ['exited', 'terminated'],
    );
    return this.events('exited')[0].exitCode;
  }

  evaluate(expression, context = 'watch') {
    return this.ask('evaluate', { expression, context, frameId: this.frame.id });
  }

  async valueOf(expression) {
    return (await this.evaluate(expression)).result;
  }

  async scope(name) {
    return (await this.ask('scopes', { frameId: this.frame.id })).scopes.find((each) => each.name === name);
  }

  async children({ variablesReference }, page = {}) {
    return (await this.ask('variables', { variablesReference, ...page })).variables;
  }
}

const till = (mark) => marked('shop/Till.java', mark);

module.exports = { Editor, classes, marked, scratchFolder, sources, till, until, vm };
