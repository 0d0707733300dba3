'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { Editor, marked, till, until } = require('./editor');

const endless = (mark) => marked('Endless.java', mark);

async function running(t, args = []) {
  const editor = await Editor.launched(t, 'Endless', { args });
  await editor.configurationDoneRequest();
  await until(() => editor.output('stdout') === 'started\n', 'the output');
  return editor;
}

test('steps go by line, forward and back', async (t) => {
  const editor = await Editor.launched(t, 'shop.Till', { stopOnEntry: true });
  await editor.expectStop('configurationDone', 'entry', till('first'));
  await editor.expectStop('next', 'step', till('second'));
  await editor.move('next');
  for (const [command, mark] of [
    ['next', 'square'],
    ['next', 'sell'],
    ['stepIn', 'add'],
    ['next', 'keep'],
    ['stepIn', 'count'],
    ['stepBack', 'keep'],
    ['stepBack', 'add'],
  ]) {
    await editor.expectStop(command, 'step', till(mark));
  }
  await editor.move('stepOut');
  assert.deepEqual([editor.frame.name, await editor.valueOf('till.total')], ['shop.Till.main', '10']);
  await editor.expectStop('reverseContinue', 'entry', till('first'));
});

test('steps go by instruction, and back into a call', async (t) => {
  const editor = await Editor.stoppedAt(t, 'shop.Till', till('add'));
  const start = BigInt(editor.frame.instructionPointerReference);
  for (const [command, bci] of [
    ['next', 1n],
    ['stepIn', 2n],
    ['next', 5n],
    ['stepBack', 2n],
  ]) {
    await editor.move(command, { granularity: 'instruction' });
    assert.equal(BigInt(editor.frame.instructionPointerReference) - start, bci);
  }
  await editor.move('stepOut');
  await editor.move('stepBack', { granularity: 'instruction' });
  assert.equal(editor.frame.name, 'shop.Till.sell');
});

test('without justMyCode a step goes into the JDK', async (t) => {
  const editor = await Editor.stoppedAt(t, 'shop.Till', till('keep'), { justMyCode: false });
  await editor.move('stepIn');
  assert.match(editor.frame.name, /^java.util.ArrayList.add/);
  assert.equal(editor.frame.presentationHint, 'subtle');
});

test('with stopAtEnd one can go back from the end, and no output is repeated', async (t) => {
  const editor = await Editor.launched(t, 'shop.Till', { stopAtEnd: true });
  assert.equal((await editor.move('configurationDone')).description, 'Ended with status 0');
  assert.deepEqual(
    (await editor.ask('threads')).threads.map(({ id }) => id),
    [editor.threadId],
  );
  assert.deepEqual((await editor.ask('scopes', { frameId: editor.frame.id })).scopes, []);
  await editor.expectStop('stepBack', 'step', till('last'));
  await editor.move('continue');
  await editor.breakAt(till('square'));
  await editor.expectStop('reverseContinue', 'breakpoint', till('square'));
  assert.equal(await editor.valueOf('i'), '5');
  await editor.move('continue');
  assert.equal(await editor.runToEnd('continue'), 0);
  assert.equal(editor.output('stdout'), 'total 75\nthank you\n');
});

test('a goto past the end does not end the debugging', async (t) => {
  const editor = await Editor.stoppedAt(t, 'shop.Till', till('add'));
  assert.equal((await editor.move('evaluate', { expression: 'goto 99999', context: 'repl' })).reason, 'end');
  await editor.expectStop('evaluate', 'goto', till('first'), { expression: 'goto 1', context: 'repl' });
});

test('requests are answered while the program runs, with no stop to be seen', async (t) => {
  const editor = await running(t);
  for (let i = 0; i < 20; i++) assert.equal((await editor.ask('threads')).threads.length, 2);
  await assert.rejects(editor.stackTraceRequest({ threadId: 1 }), /notStopped/);
  assert.deepEqual(editor.events('stopped'), []);
  await Promise.all([editor.assertStoppedLocation('breakpoint', endless('round')), editor.breakAt(endless('round'))]);
});

// VS Code asks for the threads as soon as a run begins.
test('no stop is lost to requests that come during the run', async (t) => {
  const editor = await Editor.launched(t, 'Faults');
  await editor.breakAt(marked('Faults.java', 'made'));
  for (const [command, reason, mark] of [
    ['configurationDone', 'breakpoint', 'made'],
    ['continue', 'exception', 'fails'],
  ]) {
    let hasStopped = false;
    const askAgainAndAgain = async () => {
      while (!hasStopped) await editor.threadsRequest();
    };
    const stop = editor.expectStop(command, reason, marked('Faults.java', mark)).finally(() => (hasStopped = true));
    await Promise.all([stop, askAgainAndAgain()]);
  }
});

test('pause stops a run, and shows who waits for whom', async (t) => {
  const editor = await running(t);
  const { reason, allThreadsStopped } = await editor.move('pause');
  assert.deepEqual([reason, allThreadsStopped], ['pause', true]);
  const [main, waiter] = (await editor.ask('threads')).threads;
  assert.equal(main.name, 'main');
  assert.match(waiter.name, /^waiter \(blocked on .*Object#\d+, held by main\)$/);
  const [frame] = (await editor.ask('stackTrace', { threadId: waiter.id })).stackFrames;
  assert.equal(frame.line, endless('never').line - 1);
});

test('pause stops a program whose threads all wait', async (t) => {
  const editor = await running(t, ['sleep']);
  assert.equal((await editor.move('pause')).reason, 'pause');
  await editor.breakAt(endless('never'));
  await editor.continueRequest({ threadId: 1 });
  assert.equal((await editor.ask('threads')).threads.length, 2);
  assert.equal((await editor.move('pause')).reason, 'pause');
});

test('pause stops a step over a call that never returns', async (t) => {
  const editor = await Editor.stoppedAt(t, 'Endless', endless('call'));
  await editor.nextRequest({ threadId: 1 });
  assert.equal((await editor.move('pause')).reason, 'pause');
  assert.equal(editor.events('stopped').length, 2);
});
