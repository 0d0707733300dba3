'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { Editor, scratchFolder, sources, till } = require('./editor');

const shown = (variables) => variables.map(({ name, value }) => `${name} = ${value}`);

test('a stack comes in pages, and each frame has its own values', async (t) => {
  const editor = await Editor.stoppedAt(t, 'shop.Till', till('count'));
  assert.deepEqual(shown(await editor.children(await editor.scope('Locals'))).slice(1), [
    'item = "item0"',
    'price = 10',
  ]);
  assert.deepEqual(shown(await editor.children(await editor.scope('Statics'))), ['sales = 0']);
  const { stackFrames, totalFrames } = await editor.ask('stackTrace', { threadId: 1, startFrame: 1, levels: 20 });
  assert.equal(totalFrames, 2);
  assert.deepEqual(
    stackFrames.map(({ name, line }) => [name, line]),
    [['shop.Till.main', till('sell').line]],
  );
  await assert.rejects(editor.evaluate('i', 'hover'), /\bi\b/);
  [editor.frame] = stackFrames;
  assert.deepEqual(await editor.evaluate('i', 'hover'), { result: '0', type: 'int', variablesReference: 0 });
});

test('objects open to their fields and elements, in pages', async (t) => {
  const editor = await Editor.stoppedAt(t, 'shop.Till', till('print'));
  const squares = await editor.evaluate('squares');
  assert.deepEqual([squares.type, squares.indexedVariables], ['int[]', 20000]);
  for (const [page, expected] of [
    [{ filter: 'indexed', start: 4, count: 3 }, ['[4] = 16', '[5] = 25', '[6] = 0']],
    [{ filter: 'indexed', start: 19999, count: 100 }, ['[19999] = 0']],
    [{ start: 30000 }, []],
    [{ filter: 'named' }, []],
  ]) {
    assert.deepEqual(shown(await editor.children(squares, page)), expected);
  }
  assert.deepEqual(shown(await editor.children(squares)).slice(9999), ['[9999] = 0', '... = 10000 more']);

  const items = (await editor.children(await editor.evaluate('till', 'repl'))).find(({ name }) => name === 'items');
  assert.match(items.value, /"item0", "item1"/);
  assert.ok(shown(await editor.children(items, { filter: 'named' })).includes('size = 6'));
  const [last] = (await editor.children(items)).slice(-1);
  assert.deepEqual([last.name, await editor.valueOf(last.evaluateName)], ['[5]', '"item5"']);
});

test('the console completes commands, locals and fields', async (t) => {
  const editor = await Editor.stoppedAt(t, 'shop.Till', till('print'));
  const offers = async (text, column = text.length + 1) => {
    const { targets } = await editor.ask('completions', { text, column, frameId: editor.frame.id });
    return targets.map(({ label, start, length }) => text.slice(0, start - 1) + label + text.slice(start - 1 + length));
  };
  assert.deepEqual(await offers('ori'), ['origin']);
  assert.deepEqual(await offers('origin squ'), ['origin squares']);
  assert.deepEqual(await offers('"😀" == till.to + 1', 16), ['"😀" == till.total + 1']);
  assert.match((await editor.evaluate('help', 'repl')).result, /origin VALUE/);
  assert.equal((await editor.evaluate(' print till.total ', 'repl')).result, '75');
});

test('the disassembly has exactly the rows that were asked for', async (t) => {
  const editor = await Editor.stoppedAt(t, 'shop.Till', till('add'));
  const rows = async (given) =>
    (await editor.ask('disassemble', { memoryReference: editor.frame.instructionPointerReference, ...given }))
      .instructions;
  const all = await rows({ instructionOffset: -2, instructionCount: 50 });
  assert.equal(all.length, 50);
  assert.deepEqual(
    all.slice(0, 7).map((row) => row.presentationHint ?? row.instruction.split(' ', 2).join(' ')),
    ['invalid', 'invalid', '0: aload_0', '1: dup', '2: getfield', '5: iload_2', '6: iadd'],
  );
  const { address, instructionBytes, location, line } = all[2];
  assert.deepEqual([address, instructionBytes], [editor.frame.instructionPointerReference, '2a']);
  assert.deepEqual({ path: location.path, line }, till('add'));
  assert.equal(all[49].presentationHint, 'invalid');
  assert.ok(all.every((row, i) => i === 0 || BigInt(row.address) > BigInt(all[i - 1].address)));
  // An editor scrolls on from its first row or its last, which may be padding.
  assert.deepEqual(await rows({ memoryReference: all[49].address, instructionOffset: -49, instructionCount: 50 }), all);
  assert.deepEqual(await rows({ offset: 5, instructionCount: 2 }), all.slice(5, 7));
});

test('a source in an archive is sent by reference, and takes breakpoints', async (t) => {
  const archive = path.join(scratchFolder(t), 'sources.jar');
  execFileSync(process.env.JAR, ['--create', '--file', archive, '-C', sources, 'shop']);
  const editor = await Editor.launched(t, 'shop.Till', { sourcePaths: [archive], stopOnEntry: true });
  await editor.move('configurationDone');
  const { source } = editor.frame;
  const { content } = await editor.ask('source', { source, sourceReference: source.sourceReference });
  assert.equal(content, fs.readFileSync(till('add').path, 'utf8'));
  await editor.ask('setBreakpoints', { source, breakpoints: [{ line: till('add').line }] });
  await editor.expectStop('continue', 'breakpoint', { path: source.path, line: till('add').line });
});
