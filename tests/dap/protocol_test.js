'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { pathToFileURL } = require('node:url');
const { Editor, classes, scratchFolder, till, until } = require('./editor');

const framed = (body) => `Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`;
const request = (seq, command, given) => framed(JSON.stringify({ seq, type: 'request', command, arguments: given }));
const deep = '['.repeat(200000) + ']'.repeat(200000);

const malformed = [
  [framed('{"seq": 1,'), 0, /not JSON/],
  [framed(''), 0, /not JSON/],
  [framed('{"seq": 1e999}'), 0, /not JSON/],
  [Buffer.from('Content-Length: 3\r\n\r\n"\xff"', 'latin1'), 0, /not JSON/],
  [framed('[]'), 0, /not a JSON object/],
  [framed('{"type": "request", "command": "threads"}'), 0, /`seq` is missing/],
  [framed('{"seq": 900, "type": "request", "command": 3}'), 900, /`command` must be a string/],
  [framed('{"seq": 901, "type": "event", "command": "threads"}'), 901, /`type` must be "request"/],
  [framed(`{"seq": 902, "type": "request", "command": "threads", "arguments": {"a": ${deep}}}`), 902, /nested/],
  [request(903, 'threads', 'all'), 903, /`arguments` must be an object/],
  [request(904, 'setVariable', {}), 904, /`setVariable` is not a request/],
  [request(905, 'attach', {}), 905, /Use `launch`/],
  [request(906, 'initialize', {}), 906, /only once/],
  ['Content-Type: text\r\n\r\n{}', 0, /no Content-Length/],
  ['Content-Length: many\r\n\r\n{}', 0, /Content-Length is `many`/],
  ['Content-Length: -1\r\n\r\n{}', 0, /Content-Length is `-1`/],
  ['Content-Length: 99999999999\r\n\r\n{}', 0, /up to 16777216/],
  ['Content-Length: 2\r\n\r\n{"seq": 907}', 0, /not JSON/],
  [`${'x'.repeat(100000)}\r\n\r\n`, 0, /no Content-Length/],
];

async function expectRefusals(editor) {
  for (const [bytes, seq, cause] of malformed) {
    const before = editor.messages.length;
    editor.child.stdin.write(bytes);
    await until(() => editor.messages.length > before, `an answer that matches ${cause}`);
    const { type, success, request_seq: answered, message } = editor.messages[before];
    assert.deepEqual([type, success, answered], ['response', false, seq], message);
    assert.match(message, cause);
  }
}

test('a malformed message gets an error, before the launch and after it', async (t) => {
  const editor = await Editor.open(t);
  await assert.rejects(editor.launchRequest({ program: 'A' }), /`initialize` must come before/);
  await assert.rejects(editor.initializeRequest({ pathFormat: 'dos' }), /`pathFormat`/);
  await editor.initializeRequest();
  await assert.rejects(editor.threadsRequest(), /`launch` must come first/);
  await expectRefusals(editor);
  await editor.launchRequest({ program: 'shop.Till', classPath: [classes] });
  await editor.breakAt(till('print'));
  await editor.expectStop('configurationDone', 'breakpoint', till('print'));
  await expectRefusals(editor);
  assert.equal(await editor.runToEnd('continue'), 0);
});

test('a wrong argument is named, and the run stays where it is', async (t) => {
  const editor = await Editor.stoppedAt(t, 'shop.Till', till('print'));
  const memoryReference = editor.frame.instructionPointerReference;
  for (const [command, given, cause] of [
    ['launch', { program: 'A' }, /only once/],
    ['next', {}, /`threadId` is missing/],
    ['next', { threadId: '1' }, /`threadId` must be an integer/],
    ['next', { threadId: 99 }, /99/],
    ['stepIn', { threadId: 1, granularity: 'word' }, /`granularity`/],
    ['stackTrace', { threadId: 99 }, /99/],
    ['stackTrace', { threadId: 1, levels: -1 }, /`levels` must be 0 or more/],
    ['stackTrace', { threadId: 2 ** 40 }, /32 bits/],
    ['scopes', { frameId: 999 }, /no frame 999/],
    ['variables', { variablesReference: 0 }, /no variablesReference 0/],
    ['evaluate', { expression: 'till.' }, /./],
    ['evaluate', { expression: 'goto x', context: 'repl' }, /number of a step/],
    ['completions', { text: 'a', column: 1, line: 5 }, /`line`/],
    ['source', { sourceReference: 5 }, /reference 5/],
    ['exceptionInfo', { threadId: 1 }, /no exception/],
    ['disassemble', { memoryReference: '0x10', instructionCount: 1 }, /not an address/],
    ['disassemble', { memoryReference, instructionCount: 2e9 }, /at most/],
    ['setBreakpoints', { breakpoints: [] }, /`source` is missing/],
    ['setBreakpoints', { source: { path: 'A.java' }, breakpoints: [{}] }, /`breakpoints\[0\].line` is missing/],
    ['setFunctionBreakpoints', { breakpoints: [3] }, /`breakpoints\[0\]` must be an object/],
    ['setExceptionBreakpoints', {}, /`filters` is missing/],
  ]) {
    await assert.rejects(editor.send(command, given), cause);
  }
  const stale = editor.frame.id;
  await editor.expectStop('next', 'step', till('receipt'));
  await assert.rejects(editor.scopesRequest({ frameId: stale }), /no frame/);
});

test('requests that come together with the launch are not lost', async (t) => {
  const editor = await Editor.open(t);
  editor.child.stdin.write(
    request(1, 'initialize', []) +
      request(2, 'launch', { program: 'shop.Till', classPath: [classes] }) +
      request(3, 'configurationDone'),
  );
  await editor.waitForEvent('terminated');
  const responses = editor.messages.filter(({ type }) => type === 'response');
  assert.deepEqual(
    responses.map((each) => [each.request_seq, each.success]),
    [
      [1, true],
      [2, true],
      [3, true],
    ],
  );
});

test('an editor may count lines from 0 and name files by URI', async (t) => {
  const file = path.join(scratchFolder(t), 'a [b] é', 'shop', 'Till.java');
  fs.cpSync(till('add').path, file);
  const conventions = { linesStartAt1: false, columnsStartAt1: false, pathFormat: 'uri' };
  const editor = await Editor.launched(t, 'shop.Till', { sourcePaths: [] }, conventions);
  const line = till('add').line - 1;
  assert.equal((await editor.breakAt({ path: pathToFileURL(file).href, line })).line, line);
  await editor.move('configurationDone');
  assert.deepEqual(
    [decodeURI(editor.frame.source.path), editor.frame.line, editor.frame.column],
    [`file://${file}`, line, 0],
  );
});
