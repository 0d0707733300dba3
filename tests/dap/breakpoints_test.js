'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { Editor, classes, marked, sources, till } = require('./editor');

const faults = (mark) => marked('Faults.java', mark);

test("the client's own scenario stops at the program's first line", async (t) => {
  const editor = await Editor.open(t);
  await editor.hitBreakpoint({ program: 'shop.Till', classPath: [classes] }, till('first'));
  assert.equal(await editor.runToEnd('continue'), 0);
});

test('a condition and a hit count choose the stops', async (t) => {
  for (const [choice, stops] of [
    [{ condition: 'i == 4' }, '4'],
    [{ hitCondition: '5' }, '45'],
    [{ hitCondition: '> 5' }, '5'],
    [{ hitCondition: '==2' }, '1'],
    [{ hitCondition: '%2', condition: 'i > 0' }, '24'],
  ]) {
    const editor = await Editor.launched(t, 'shop.Till');
    const { id } = await editor.breakAt(till('square'), choice);
    for (const i of stops) {
      const stop = await editor.expectStop(
        i === stops[0] ? 'configurationDone' : 'continue',
        'breakpoint',
        till('square'),
      );
      assert.deepEqual([stop.hitBreakpointIds, await editor.valueOf('i')], [[id], i]);
      assert.equal((await editor.breakAt(till('square'), choice)).id, id);
    }
    assert.equal(await editor.runToEnd('continue'), 0);
  }
});

test('a breakpoint that cannot be set says why', async (t) => {
  const editor = await Editor.launched(t, 'shop.Till');
  const { path, line } = till('add');
  const data = async (breakpoint) =>
    (await editor.ask('setDataBreakpoints', { breakpoints: [breakpoint] })).breakpoints[0];
  for (const [answer, cause] of [
    [await editor.breakAt({ path, line: 500 }), /500/],
    [await editor.breakAt({ path, line }, { condition: 'price >' }), /./],
    [await editor.breakAt({ path, line }, { hitCondition: '%0' }), /no hit count/],
    [await editor.breakAt({ path, line }, { logMessage: 'here' }), /no log points/],
    [(await editor.ask('setFunctionBreakpoints', { breakpoints: [{ name: 'Till.sel' }] })).breakpoints[0], /sell/],
    [(await editor.ask('setExceptionBreakpoints', { filters: ['odd'] })).breakpoints[0], /no filter `odd`/],
    [await data({ dataId: '7' }), /no dataId/],
    [await data({ dataId: '7', accessType: 'read' }), /only writes/],
  ]) {
    assert.deepEqual([answer.verified, answer.reason], [false, 'failed']);
    assert.match(answer.message, cause);
  }
  assert.equal(await editor.runToEnd('configurationDone'), 0);
});

test('a breakpoint in a class that is not loaded yet stops there', async (t) => {
  const editor = await Editor.launched(t, 'shop.Till');
  const thanks = marked('shop/Receipt.java', 'thanks');
  await editor.ask('setFunctionBreakpoints', { breakpoints: [{ name: 'Receipt.print' }] });
  await editor.expectStop('configurationDone', 'function breakpoint', thanks);
});

test('a breakpoint in a class that cannot be found yet is pending, until that class comes', async (t) => {
  const editor = await Editor.launched(t, null, { program: `${sources}/Plugin.java`, args: [classes] });
  const { id, verified, reason } = await editor.breakAt(till('add'));
  assert.deepEqual([verified, reason], [false, 'pending']);
  await editor.expectStop('configurationDone', 'breakpoint', till('add'));
  assert.deepEqual(editor.events('breakpoint'), [{ reason: 'changed', breakpoint: { id, verified: true } }]);
});

test('an instruction breakpoint stops at that bytecode', async (t) => {
  const editor = await Editor.stoppedAt(t, 'shop.Till', till('add'));
  const instructionReference = editor.frame.instructionPointerReference;
  const breakpoints = [
    { instructionReference, offset: 6 },
    { instructionReference, offset: 3 },
  ];
  const [iadd, inside] = (await editor.ask('setInstructionBreakpoints', { breakpoints })).breakpoints;
  assert.ok(iadd.verified);
  assert.match(inside.message, /no instruction of shop.Till.sell begins at bci 3/);
  await editor.expectStop('continue', 'instruction breakpoint', till('add'));
  assert.equal(BigInt(editor.frame.instructionPointerReference), BigInt(instructionReference) + 6n);
  const operands = await editor.children(await editor.scope('Operand stack'));
  assert.deepEqual(
    operands.slice(1).map(({ name, value }) => `${name} = ${value}`),
    ['stack[1] = 0', 'stack[2] = 10'],
  );
});

test('a data breakpoint stops at a write, forward and back', async (t) => {
  const editor = await Editor.stoppedAt(t, 'shop.Till', till('print'));
  const parent = await editor.evaluate('till');
  const { dataId } = await editor.ask('dataBreakpointInfo', {
    variablesReference: parent.variablesReference,
    name: 'total',
  });
  await editor.ask('setDataBreakpoints', { breakpoints: [{ dataId, accessType: 'write' }] });
  await editor.expectStop('reverseContinue', 'data breakpoint', till('add'));
  await editor.expectStop('reverseContinue', 'data breakpoint', till('add'));
  assert.match(editor.output('console'), /60 -> 75\n.*total is written at step \d+ in shop.Till.sell.*: 46 -> 60\n$/);
  await editor.expectStop('continue', 'data breakpoint', till('keep'));
  assert.equal(await editor.valueOf('total'), '60');
  assert.equal((await editor.ask('dataBreakpointInfo', { name: '1 + 1', frameId: editor.frame.id })).dataId, null);
});

test("a local's data breakpoint goes with its frame", async (t) => {
  const editor = await Editor.stoppedAt(t, 'shop.Till', till('add'));
  const { dataId } = await editor.ask('dataBreakpointInfo', { name: 'price', frameId: editor.frame.id });
  const [{ id }] = (await editor.ask('setDataBreakpoints', { breakpoints: [{ dataId }] })).breakpoints;
  assert.equal((await editor.move('continue')).reason, 'data breakpoint');
  assert.deepEqual(editor.events('breakpoint'), [{ reason: 'removed', breakpoint: { id, verified: false } }]);
  await editor.ask('setDataBreakpoints', { breakpoints: [] });
  assert.equal(await editor.runToEnd('continue'), 0);
});

test('exception filters stop at all that are thrown, at some classes, or at none', async (t) => {
  const editor = await Editor.launched(t, 'Faults');
  await editor.ask('setExceptionBreakpoints', { filters: ['thrown'] });
  await editor.expectStop('configurationDone', 'exception', faults('state'));
  assert.deepEqual(await editor.ask('exceptionInfo', { threadId: 1 }), {
    exceptionId: 'java.lang.IllegalStateException',
    description: 'first',
    breakMode: 'always',
    details: { typeName: 'IllegalStateException', fullTypeName: 'java.lang.IllegalStateException', message: 'first' },
  });
  const filterOptions = [{ filterId: 'thrown', condition: 'java.io.IOException, NullPointerException' }];
  assert.equal((await editor.ask('setExceptionBreakpoints', { filters: [], filterOptions })).breakpoints.length, 1);
  await editor.expectStop('continue', 'exception', faults('fails'));
  await editor.ask('setExceptionBreakpoints', { filters: [] });
  assert.equal(await editor.runToEnd('continue'), 1);
});

test('an uncaught exception stops where it was thrown, and origin explains its null', async (t) => {
  const editor = await Editor.launched(t, 'Faults');
  await editor.ask('setExceptionBreakpoints', { filters: ['uncaught'] });
  await editor.expectStop('configurationDone', 'exception', faults('fails'));
  assert.equal((await editor.ask('exceptionInfo', { threadId: 1 })).breakMode, 'unhandled');
  assert.equal((await editor.children(await editor.scope('Locals'))).at(-1).type, 'java.lang.NullPointerException');
  for (const typed of ['origin', 'origin name']) {
    const { result } = await editor.evaluate(typed, 'repl');
    const { source, line } = editor.events('output').at(-1);
    assert.deepEqual({ path: source.path, line }, faults('made'));
    assert.match(result, /^`goto \d+`/);
  }
  const [, expression] = (await editor.evaluate('origin', 'repl')).result.split('`');
  await editor.expectStop('evaluate', 'goto', faults('made'), { expression, context: 'repl' });
  await editor.move('evaluate', { expression: 'goto tick 1', context: 'repl' });
  assert.match(editor.frame.name, /^java\./);
});
